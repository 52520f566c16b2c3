#include "windows.h"

#include <algorithm>
#include <cstring>

#include "../base/system.h"

namespace cuda_emu {
namespace {

void open_as(Window& window, const Span& span, std::size_t word_bytes) {
    if (span.bytes < word_bytes) return;
    if (window.end == 0) own_tables->open_windows[own_tables->open_window_count++] = &window;
    window = {reinterpret_cast<std::uintptr_t>(span.begin), span.bytes - word_bytes + 1};
}

}  // namespace

CUDA_EMU_SMALL_PER_THREAD Window* cuda_emu_own_inline_windows = empty_inline_windows;

void find_own_tables() {
    if (own_tables != &empty_tables) return;
    own_tables = &cuda_emu_thread_tables;
    own_tables->is_of_main_thread = is_main_thread();
    cuda_emu_own_inline_windows = own_copy(cuda_emu_inline_windows);
}

Span window_around(const Span& whole, const char* address) {
    const std::size_t offset = whole.offset_of(address);
    const std::size_t within = reinterpret_cast<std::uintptr_t>(address) % kWindowBytes;
    const std::size_t start = offset - std::min(offset, within);
    return {whole.begin + start, std::min(whole.bytes, offset + kWindowBytes - within) - start};
}

void open_window(const Access& access, const Span& span, BitWord* bits) {
    const bool is_word = is_word_size(access.bytes) && access.bytes <= span.bytes;
    if (bits == nullptr) {
        // Either kind of hook may have reported it.
        open_as(plain_window(access.address, 1, access.code, access.kind), span, 1);
        if (!is_word) return;
        open_as(plain_window(access.address, access.bytes, access.code, access.kind), span,
                access.bytes);
    } else if (is_word) {
        NotingWindow& window = slot_in(own_tables->noting_windows, access.address, access.code);
        open_as(window, span, access.bytes);
        window.code = access.code;
        window.bits = bits;
    }
}

void close_windows() {
    ThreadTables& own = *own_tables;
    if (own.open_window_count == 0) return;
    std::memset(static_cast<void*>(cuda_emu_own_inline_windows), 0, sizeof cuda_emu_inline_windows);
    while (own.open_window_count > 0) own.open_windows[--own.open_window_count]->end = 0;
}

}  // namespace cuda_emu
