// One call of cuBLAS: it checks its arguments, and then gives work to its handle's stream.
#pragma once

#include <cstdio>

#include "../library_calls.h"
#include "operands.h"
#include "types.h"

// The math and atomics modes only allow cuBLAS to be less exact, so they change nothing here.
struct cublasContext {
    static constexpr const char* kLibrary = "cuBLAS";

    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
    cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace cuda_emu::cublas {

using Contexts = Handles<cublasContext>;

// The first refusal decides the status, and whatever is asked after it does nothing.
class Call {
  public:
    explicit Call(const Invocation& invocation) : invocation_(invocation) {}
    Call(const Invocation& invocation, cublasHandle_t handle) : invocation_(invocation) {
        if (Contexts::is_usable(invocation, handle)) {
            context_ = *handle;
        } else {
            status_ = CUBLAS_STATUS_NOT_INITIALIZED;
        }
    }

    const Invocation& invocation() const { return invocation_; }
    cublasStatus_t status() const { return status_; }
    bool is_refused() const { return status_ != CUBLAS_STATUS_SUCCESS; }

    void require(bool holds, const char* argument, const char* rule,
                 cublasStatus_t otherwise = CUBLAS_STATUS_INVALID_VALUE) {
        if (holds || is_refused()) return;
        status_ = otherwise;
        invocation_.note(Text("does nothing, since its argument %s %s", argument, rule).letters);
    }

    // For a mistake that a GPU would not answer with a status, or that only the emulator has.
    void fail(const char* what, cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE) {
        if (is_refused()) return;
        status_ = status;
        invocation_.report(what);
    }
    void require_support(bool is_supported, const char* feature) {
        if (is_supported) return;
        fail(Text("is given %s, which the CPU emulator's cuBLAS does not support; this program "
                  "needs nvcc and a GPU (emu=0)",
                  feature)
                 .letters,
             CUBLAS_STATUS_NOT_SUPPORTED);
    }

    // cuBLASLt takes these from a call's arguments, and not from its handle.
    void set_stream_and_pointer_mode(cudaStream_t stream, cublasPointerMode_t pointer_mode) {
        context_.stream = stream;
        context_.pointer_mode = pointer_mode;
        mode_holder_ = "descriptor";
        mode_change_ = "set CUBLASLT_MATMUL_DESC_POINTER_MODE to CUBLASLT_POINTER_MODE_DEVICE";
    }

    // For some routines cuBLAS also prints a line, which numbers the arguments after the handle.
    void print_refusals_as(const char* routine) { routine_ = routine; }
    void require(bool holds, int number, const char* argument, const char* rule) {
        if (holds || is_refused()) return;
        if (routine_ != nullptr)
            std::printf(" ** On entry to %s parameter number %d had an illegal value\n", routine_,
                        number);
        require(false, argument, rule);
    }

    void require_operation(int number, const char* argument, cublasOperation_t operation) {
        require(static_cast<unsigned>(operation) <= CUBLAS_OP_C, number, argument,
                "must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
    }
    void require_size(int number, const char* argument, int size) {
        require(size >= 0, number, argument, "must not be negative");
    }
    void require_increment(int number, const char* argument, int increment) {
        require(increment != 0, number, argument, "must not be 0");
    }
    void require_leading_dimension(int number, const char* argument, int given, int stored_rows) {
        const int least = stored_rows > 1 ? stored_rows : 1;
        if (given >= least) return;
        require(false, number, argument,
                Text("is %d, and must be at least %d: cuBLAS stores a matrix column by column",
                     given, least)
                    .letters);
    }

    template <typename T>
    Scalar<T> scalar(const char* argument, const T* address) {
        require_pointer_mode(argument, address);
        if (is_refused() || scalars_are_on_device()) return {argument, address, {}};
        return {argument, nullptr, *address};
    }

    // The call waits for one in host memory.
    template <typename T>
    Result<T> result(T* address) {
        require_pointer_mode("result", address);
        waits_ = !scalars_are_on_device();
        return {address, scalars_are_on_device()};
    }

    template <typename Body>
    cublasStatus_t enqueue(const Body& body) const {
        if (is_refused()) return status_;
        return invocation_.enqueue(context_.stream, body, waits_) == cudaSuccess
                   ? CUBLAS_STATUS_SUCCESS
                   : CUBLAS_STATUS_EXECUTION_FAILED;
    }

  private:
    bool scalars_are_on_device() const {
        return context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    }

    // The stream checks an address that should be the device's.
    void require_pointer_mode(const char* argument, const void* address) {
        require(address != nullptr, argument, "is a null pointer");
        if (is_refused() || scalars_are_on_device() || !is_device_memory(address)) return;
        fail(Text("was given device memory as its argument %s, but the %s expects host memory: "
                  "pass the address of a host variable, or %s",
                  argument, mode_holder_, mode_change_)
                 .letters);
    }

    Invocation invocation_;
    cublasContext context_;
    cublasStatus_t status_ = CUBLAS_STATUS_SUCCESS;
    const char* routine_ = nullptr;
    const char* mode_holder_ = "handle";
    const char* mode_change_ = "call cublasSetPointerMode with CUBLAS_POINTER_MODE_DEVICE";
    bool waits_ = false;
};

}  // namespace cuda_emu::cublas

// Within a function of cuBLAS that has a handle.
#define CUDA_EMU_CUBLAS_CALL (::cuda_emu::cublas::Call(CUDA_EMU_INVOCATION, handle))

// cuBLAS's older functions also have a name that ends in _v2.
#define CUDA_EMU_CUBLAS_V2(name) inline constexpr auto& name##_v2 = name;
