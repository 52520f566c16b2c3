// What the stand-ins for cuBLAS and cuRAND share: calls, handles, and work for a stream.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <type_traits>

#include "access.h"
#include "library.h"

// For a library's arithmetic, which would be many times as slow with a hook before each access. A
// function that it calls must be marked too, or be CUDA_EMU_INLINE.
#define CUDA_EMU_UNHOOKED __attribute__((no_sanitize("address", "thread", "undefined")))

// For a function that the program calls. Its return address is then in the program's own code.
#ifdef CUDA_EMU_FOR_C
#define CUDA_EMU_ENTRY extern "C" __attribute__((noinline))
#else
#define CUDA_EMU_ENTRY __attribute__((noinline)) inline
#endif
#define CUDA_EMU_INVOCATION (::cuda_emu::Invocation{__func__, __builtin_return_address(0)})

namespace cuda_emu {

// Part of a message. <string> would cost every user of a library more time to compile.
struct Text {
    __attribute__((format(__printf__, 2, 3))) explicit Text(const char* pattern, ...) {
        std::va_list arguments;
        va_start(arguments, pattern);
        std::vsnprintf(letters, sizeof letters, pattern, arguments);
        va_end(arguments);
    }

    char letters[256];
};

struct Invocation {
    const char* function;
    const void* caller;

    void report(const char* what) const { report_library_mistake(function, caller, what); }
    void note(const char* what) const { note_library_call(function, caller, what); }

    template <typename Body>
    cudaError_t enqueue(cudaStream_t stream, const Body& body, bool waits = false) const {
        static_assert(std::is_trivially_copyable<Body>::value,
                      "the stream keeps it as plain bytes");
        const auto call_body = [](const void* copy) { (*static_cast<const Body*>(copy))(); };
        return run(LibraryCall{function, caller, stream, call_body, &body, sizeof body, waits});
    }
};

// The objects that a library's handles point to. None is ever freed, so that a handle which was
// destroyed cannot come to mean a newer object, and work in a stream or a graph may refer to it.
template <typename Object>
class Handles {
  public:
    static Object* create() {
        auto* record = new Record{{}, nullptr, false};
        while (!__atomic_compare_exchange_n(newest(), &record->older, record, false,
                                            __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        }
        return &record->object;
    }

    // Says what is wrong with one that is not. A library refuses a null handle with a status, but
    // it would crash on the others, so those are mistakes.
    static bool is_usable(const Invocation& call, const Object* handle) {
        const Record* record = find(handle);
        if (handle == nullptr) {
            call.note("was given a null handle");
        } else if (record == nullptr) {
            call.report("was given a handle that was never created");
        } else if (record->destroyed) {
            call.report("was given a handle that was destroyed");
        }
        return record != nullptr && !record->destroyed;
    }

    static void destroy(const Object* usable_handle) { find(usable_handle)->destroyed = true; }

  private:
    struct Record {
        Object object;
        Record* older;
        bool destroyed;
    };

    static Record* find(const Object* handle) {
        Record* record = __atomic_load_n(newest(), __ATOMIC_SEQ_CST);
        while (record != nullptr && &record->object != handle) record = record->older;
        return record;
    }

    static Record** newest() {
        static void** const list = list_of_handles(Object::kLibrary);
        return reinterpret_cast<Record**>(list);
    }
};

}  // namespace cuda_emu
