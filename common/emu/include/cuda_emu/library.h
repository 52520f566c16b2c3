// What the stand-in for a library, such as cuBLAS, needs of the runtime. A call of the library is
// one command of a stream, and its arithmetic has no hooks: it says which memory it is about to
// use.
#pragma once

#include <cstddef>

#include "types.h"

namespace cuda_emu {

struct LibraryCall {
    const char* function;
    const void* caller;  // the address in the user's code to which the function returns
    cudaStream_t stream;
    void (*body)(const void* arguments);
    const void* arguments;  // copied as plain bytes, since the body may run later, or many times
    std::size_t argument_bytes;
    bool waits;  // the host needs the result
};
cudaError_t run(const LibraryCall& library_call);

// A copy between host and device, with the rules and checks of cudaMemcpy2D or its Async form.
struct LibraryCopy {
    struct End {
        const char* name;
        const void* address;
        std::size_t pitch;
    };
    const char* function;
    const void* caller;
    End to, from;
    std::size_t width, height;  // neither is 0, and the width is within both pitches
    cudaMemcpyKind kind;
    const cudaStream_t* stream;  // null for a copy that blocks
};
cudaError_t run(const LibraryCopy& copy);

enum class Flow : unsigned char { input, output, input_and_output };

// A matrix, column by column. A vector with gaps is one row.
struct Operand {
    const char* name;
    const void* address;
    Flow flow;
    std::size_t element_bytes;
    std::size_t rows;
    std::size_t columns = 1;
    std::size_t column_stride = 0;  // in elements
};

// A body calls this for each operand in device memory before it touches any, inputs first. False
// means that the mistake has been named, the device has failed, and the body must return.
bool use(const Operand& operand);

// Where a library's list of handles starts. All the shared libraries of a process have the same.
void** list_of_handles(const char* library);

// Whether host code would fault on this address.
bool is_device_memory(const void* address);

// For a mistake that the library finds by itself, in a call or in a body. The message starts
// "at main.cu:12, FUNCTION ".
void report_library_mistake(const char* function, const void* caller, const char* what);
// The same in a call, but it is said once and leaves the exit status alone.
void note_library_call(const char* function, const void* caller, const char* what);

}  // namespace cuda_emu
