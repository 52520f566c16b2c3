// cuBLAS and cuBLASLt. The inputs are small whole numbers, so every order of summing gives the same
// result.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <vector>

#include "../show.h"
#include "lt.cuh"

#define STATUS(...) std::printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

constexpr cublasOperation_t kN = CUBLAS_OP_N;
constexpr cublasOperation_t kT = CUBLAS_OP_T;
constexpr int kCount = 1024;

// An array on the device of numbers from -3 to 3, in an order that the seed decides.
template <typename T>
class Numbers {
  public:
    explicit Numbers(int seed) {
        std::vector<T> values(kCount);
        for (int i = 0; i < kCount; ++i)
            values[i] = static_cast<T>(static_cast<float>((i * seed + i / 5 + seed) % 7 - 3));
        cudaMalloc(&data_, kCount * sizeof(T));
        cublasSetVector(kCount, sizeof(T), values.data(), 1, data_, 1);
    }
    Numbers(const Numbers&) = delete;
    Numbers& operator=(const Numbers&) = delete;
    ~Numbers() { cudaFree(data_); }

    operator T*() const { return data_; }

    // The first few, and a sum in which every place has its own weight.
    void show(const char* name, cublasStatus_t status) const {
        std::vector<T> values(kCount);
        cublasGetVector(kCount, sizeof(T), data_, 1, values.data(), 1);
        double sum = 0;
        for (int i = 0; i < kCount; ++i) sum += (i + 1.0) * static_cast<float>(values[i]);
        std::printf("%s: status %d, sum %.1f of", name, status, sum + 0.0);
        for (int i = 0; i < 8; ++i) std::printf(" %g", static_cast<float>(values[i]) + 0.0);
        std::printf("\n");
    }

  private:
    T* data_ = nullptr;
};

void handles_and_copies(cublasHandle_t handle) {
    cublasPointerMode_t pointer_mode{};
    cublasMath_t math_mode{};
    cudaStream_t stream = nullptr;
    STATUS(cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH));
    cublasGetPointerMode(handle, &pointer_mode);
    cublasGetMathMode(handle, &math_mode);
    cublasGetStream(handle, &stream);
    std::printf("modes %d %d, default stream %d\n", pointer_mode, math_mode, stream == nullptr);
    cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH);
    for (const int status : {0, 1, 3, 7, 8, 11, 13, 14, 15}) {
        const auto typed = static_cast<cublasStatus_t>(status);
        std::printf("%s: %s\n", cublasGetStatusName(typed), cublasGetStatusString(typed));
    }

    const Numbers<float> x(1);
    float host[12] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};
    x.show("set with gaps", cublasSetVector(3, 4, host, 2, x, 3));
    x.show("set a matrix", cublasSetMatrix(2, 3, 4, host, 4, x, 3));
    STATUS(cublasGetMatrixAsync(2, 2, 4, x, 3, host, 5, nullptr));
    cudaDeviceSynchronize();
    for (const float value : host) std::printf("%g ", value);
    STATUS(cublasSetVector(3, 4, host, 0, x, 1));
    STATUS(cublasSetVector(0, 4, host, 1, x, 1));
    STATUS(cublasGetMatrix(-1, 2, 4, x, 3, host, 3));
}

void vectors(cublasHandle_t handle) {
    const Numbers<float> x(1), y(2);
    const float two = 2, one = 1;
    y.show("axpy", cublasSaxpy(handle, 300, &two, x, 1, y, 1));
    y.show("axpy backwards", cublasSaxpy(handle, 100, &two, x, -2, y, 3));
    y.show("scal", cublasSscal(handle, 100, &two, y, 2));
    y.show("scal backwards", cublasSscal(handle, 100, &two, y, -1));
    y.show("copy", cublasScopy(handle, 5, x, 3, y, -1));
    x.show("swap", cublasSswap(handle, 40, x, 1, y, 2));
    y.show("rot", cublasSrot(handle, 40, x, 1, y, 1, &two, &one));

    float dot = 0, sum = 0, length = 0, empty = 1;
    int greatest = 0, least = 0;
    cublasSdot(handle, 500, x, 1, y, 2, &dot);
    cublasSasum(handle, 500, y, 1, &sum);
    cublasSnrm2(handle, 500, y, 1, &length);
    cublasSdot(handle, 0, x, 1, y, 1, &empty);
    cublasIsamax(handle, 500, y, 1, &greatest);
    cublasIsamin(handle, 500, y, 1, &least);
    std::printf("dot %g, asum %g, nrm2 %.2f, empty %g, places %d and %d\n", dot, sum, length, empty,
                greatest, least);

    const Numbers<double> u(3), v(4);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    v.show("dot on the device", cublasDdot(handle, 100, u, 1, u, 1, v));
    u.show("scal by it", cublasDscal(handle, 6, v, u, 1));
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}

void matrices(cublasHandle_t handle) {
    const Numbers<float> a(1), b(2), c(3);
    const float two = 2, one = 1, zero = 0;
    c.show("gemv", cublasSgemv(handle, kN, 13, 7, &two, a, 15, b, 1, &one, c, 1));
    c.show("gemv T", cublasSgemv(handle, kT, 13, 7, &one, a, 15, b, -2, &zero, c, 2));
    c.show("ger", cublasSger(handle, 9, 5, &two, a, 1, b, 2, c, 10));
    c.show("geam", cublasSgeam(handle, kT, kN, 9, 5, &two, a, 6, &one, b, 9, c, 10));
    c.show("geam in place", cublasSgeam(handle, kN, kT, 9, 5, &two, c, 10, &one, b, 5, c, 10));
    for (const cublasOperation_t left : {kN, kT}) {
        for (const cublasOperation_t right : {kN, kT})
            c.show("gemm",
                   cublasSgemm(handle, left, right, 19, 10, 21, &two, a, 22, b, 23, &one, c, 20));
    }
    c.show("gemm of depth 0", cublasSgemm(handle, kN, kN, 4, 4, 0, &one, a, 4, b, 1, &two, c, 4));
    cudaMemset(c, 0xFF, 16 * sizeof(float));
    c.show("gemm over NaN", cublasSgemm(handle, kN, kN, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    c.show("strided", cublasSgemmStridedBatched(handle, kN, kT, 5, 6, 7, &one, a, 5, 40, b, 6, 0,
                                                &zero, c, 5, 32, 4));

    float* const on_host[] = {a, a + 100, b + 50, b, c, c + 300};
    const Results<float*> arrays(6);
    float** list = arrays.data();
    cudaMemcpy(list, on_host, sizeof on_host, cudaMemcpyHostToDevice);
    c.show("batched", cublasSgemmBatched(handle, kN, kN, 8, 8, 8, &one, list, 8, list + 2, 8, &two,
                                         list + 4, 8, 2));

    STATUS(cublasSgemm(handle, kN, kN, 8, 4, 4, &one, a, 4, b, 4, &zero, c, 8));
    STATUS(cublasSgemm(handle, kN, kN, 4, -4, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, kN, kN, 0, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(nullptr, kN, kN, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    c.show("gemv of one x", cublasSgemv(handle, kN, 4, 4, &one, a, 4, b, 0, &zero, c, 1));
    STATUS(cublasSgemv(handle, kN, 4, 4, &one, a, 3, b, 1, &zero, c, 1));
    STATUS(cublasSgemv(handle, kN, 4, 4, &one, a, 4, b, 1, &zero, c, 0));
    STATUS(cublasSger(handle, 4, 4, &one, a, 0, b, 1, c, 4));
    STATUS(cublasSgeam(handle, kT, kN, 4, 4, &one, c, 4, &one, b, 4, c, 4));
}

void precisions(cublasHandle_t handle) {
    const Numbers<double> a64(1), b64(2), c64(3);
    const double two64 = 2;
    c64.show("Dgemm",
             cublasDgemm(handle, kN, kT, 9, 7, 11, &two64, a64, 9, b64, 7, &two64, c64, 9));

    const Numbers<__half> a16(1), b16(2), c16(3);
    const __half two16 = 2.0F;
    c16.show("Hgemm",
             cublasHgemm(handle, kN, kN, 16, 8, 16, &two16, a16, 16, b16, 16, &two16, c16, 16));

    const Numbers<float> c32(3);
    const float one = 1;
    const auto mixed = [&](const void* a, const void* b, cudaDataType in, void* c,
                           cudaDataType out) {
        return cublasGemmEx(handle, kT, kN, 16, 8, 16, &one, a, in, 16, b, in, 16, &one, c, out, 16,
                            CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    };
    const Numbers<__nv_bfloat16> brain(4);
    c32.show("halves to floats", mixed(a16, b16, CUDA_R_16F, c32, CUDA_R_32F));
    c16.show("halves to halves", mixed(a16, b16, CUDA_R_16F, c16, CUDA_R_16F));
    c32.show("bfloat16 to floats", mixed(brain, brain, CUDA_R_16BF, c32, CUDA_R_32F));
    STATUS(mixed(a64, b64, CUDA_R_64F, c32, CUDA_R_32F));
    c32.show("strided Ex",
             cublasGemmStridedBatchedEx(handle, kN, kN, 8, 8, 8, &one, a16, CUDA_R_16F, 8, 64, b16,
                                        CUDA_R_16F, 8, 64, &one, c32, CUDA_R_32F, 8, 64, 3,
                                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));

    const Numbers<signed char> bytes(5);
    const Numbers<int> sums(6);
    const int whole = 1;
    sums.show("bytes to integers", cublasGemmEx(handle, kT, kN, 8, 8, 16, &whole, bytes, CUDA_R_8I,
                                                16, bytes, CUDA_R_8I, 16, &whole, sums, CUDA_R_32I,
                                                8, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
}

// A graph keeps the value that alpha had at the call.
void in_a_graph(cublasHandle_t handle) {
    const Numbers<float> x(1), y(2);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    float alpha = 2;
    cudaStreamCreate(&stream);
    cublasSetStream(handle, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    const cublasStatus_t status = cublasSaxpy(handle, 100, &alpha, x, 1, y, 1);
    cudaStreamEndCapture(stream, &graph);
    alpha = 100;
    y.show("captured", status);
    cudaGraphInstantiate(&instance, graph, 0);
    for (int i = 0; i < 3; ++i) cudaGraphLaunch(instance, stream);
    y.show("launched three times", status);
    cudaGraphExecDestroy(instance);
    cudaGraphDestroy(graph);
    cublasSetStream(handle, nullptr);
    cudaStreamDestroy(stream);
}

__global__ void complex_numbers(float* out) {
    const cuComplex a = make_cuComplex(3, 4), b = make_cuComplex(1, -2);
    const cuComplex product = cuCmulf(a, cuConjf(b)), quotient = cuCdivf(a, b);
    const float parts[] = {cuCrealf(product), cuCimagf(product), quotient.x, quotient.y,
                           cuCabsf(a)};
    for (const float part : parts) *out++ = part;
}

int main() {
    cublasHandle_t handle = nullptr;
    STATUS(cublasCreate(&handle));
    handles_and_copies(handle);
    vectors(handle);
    matrices(handle);
    precisions(handle);
    in_a_graph(handle);
    lt::show_all(handle);
    STATUS(cublasDestroy(handle));

    const Results<float> parts(5);
    complex_numbers<<<1, 1>>>(parts.data());
    parts.show("cuComplex");
}
