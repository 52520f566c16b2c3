#include "host_windows.h"

#include <atomic>
#include <cstdint>
#include <limits>

#include "../base/turn.h"
#include "host_code.h"

namespace cuda_emu {
namespace {

// Another thread could end, and take its windows with it.
std::atomic<Window*> main_threads_windows{nullptr};

// Their thread may be half way through a test, and needs `begin` to get its address back.
void close_host_windows() {
    Window* const windows = main_threads_windows;
    for (std::size_t slot = 0; slot < kInlineWindows; ++slot)
        __atomic_store_n(&windows[slot].end, 0, __ATOMIC_RELAXED);
}

}  // namespace

void access_and_open_host_window(const void* address, std::size_t bytes, const void* code,
                                 AccessKind kind, Window& window) {
    host_accesses_before_window = kHostAccessesForWindow;
    access_on_host(address, bytes, code, kind);
    if (inside_runtime) return;
    if (own_tables == &empty_tables) return find_own_tables();  // the window is none of its own
    if (!own_tables->is_of_main_thread) return;
    main_threads_windows = cuda_emu_own_inline_windows;

    const Harmless everywhere = {0, {nullptr, std::numeric_limits<std::size_t>::max()}};
    const Harmless& known = host_watch_version == 0 ? everywhere : harmless_for(code, kind);
    if (!known.span.holds(address, bytes)) return;
    window = {reinterpret_cast<std::uintptr_t>(known.span.begin), known.span.bytes - bytes + 1};
    // In this order, a change by another thread either finds the window or is seen here.
    host_shortcuts_closer = close_host_windows;
    if (known.version != host_watch_version) window.end = 0;
}

}  // namespace cuda_emu
