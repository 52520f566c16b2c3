// What the runtime tells AddressSanitizer under `make sanitize`. Otherwise these do nothing.
#pragma once

#include <cstddef>

#ifdef CUDA_EMU_SANITIZED
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace cuda_emu {

struct Stack {
    const void* bottom = nullptr;
    std::size_t bytes = 0;
};

#ifdef CUDA_EMU_SANITIZED

inline constexpr bool kSanitized = true;
inline void print_call_stack() { __sanitizer_print_stack_trace(); }
inline void forbid(const void* begin, std::size_t bytes) {
    __asan_poison_memory_region(begin, bytes);
}
inline void permit(const void* begin, std::size_t bytes) {
    __asan_unpoison_memory_region(begin, bytes);
}
inline void leave_for(const Stack& next) {
    __sanitizer_start_switch_fiber(nullptr, next.bottom, next.bytes);
}
inline Stack arrive() {
    Stack left;
    __sanitizer_finish_switch_fiber(nullptr, &left.bottom, &left.bytes);
    return left;
}
// The hooks take the place of the sanitizer's own checks, so they make its check for it.
inline void check_with_sanitizer(const void* address, std::size_t bytes, bool writes,
                                 const void* caller) {
    if (void* bad = __asan_region_is_poisoned(const_cast<void*>(address), bytes)) {
        __asan_report_error(const_cast<void*>(caller), __builtin_frame_address(0), &bad, bad,
                            writes ? 1 : 0, bytes);
    }
}

#else

inline constexpr bool kSanitized = false;
inline void print_call_stack() {}
inline void forbid(const void* /*begin*/, std::size_t /*bytes*/) {}
inline void permit(const void* /*begin*/, std::size_t /*bytes*/) {}
inline void leave_for(const Stack& /*next*/) {}
inline Stack arrive() { return {}; }
inline void check_with_sanitizer(const void* /*address*/, std::size_t /*bytes*/, bool /*writes*/,
                                 const void* /*caller*/) {}

#endif

}  // namespace cuda_emu
