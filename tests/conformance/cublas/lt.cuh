// cuBLASLt. This is a header so that what it shares with cuBLAS is compiled once.
#pragma once

#include <cublasLt.h>
#include <cuda_fp8.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <type_traits>

namespace lt {

constexpr cudaDataType kFloat = CUDA_R_32F, kDouble = CUDA_R_64F, kHalf = CUDA_R_16F,
                       kBfloat = CUDA_R_16BF, kE4M3 = CUDA_R_8F_E4M3, kE5M2 = CUDA_R_8F_E5M2,
                       kBits = CUDA_R_8U;
constexpr int kElements = 1024;
constexpr std::int64_t kStride = 512;
// The bits of an epilogue's number.
constexpr int kHasRelu = 2 | 8, kReadsBias = 4, kWritesBias = 16 | 256 | 512, kHasAuxiliary = 128;

// Calls `act` with the address as a pointer to the type.
template <typename Act>
void as_type(cudaDataType type, void* address, const Act& act) {
    if (type == kFloat) act(static_cast<float*>(address));
    if (type == kDouble) act(static_cast<double*>(address));
    if (type == kHalf) act(static_cast<__half*>(address));
    if (type == kBfloat) act(static_cast<__nv_bfloat16*>(address));
    if (type == kE4M3) act(static_cast<__nv_fp8_e4m3*>(address));
    if (type == kE5M2) act(static_cast<__nv_fp8_e5m2*>(address));
    if (type == kBits) act(static_cast<signed char*>(address));
}

// An array on the device of multiples of `unit`, from -3 to 3 times it.
class Array {
  public:
    Array(cudaDataType type, unsigned seed, float unit = 1) : type_(type) {
        double host[kElements] = {};
        as_type(type, host, [&](auto* values) {
            for (unsigned i = 0; i < kElements; ++i) {
                const unsigned choice = ((i + seed * 977) * 2654435761U >> 13U) % 7;
                values[i] =
                    std::decay_t<decltype(*values)>(unit * (static_cast<float>(choice) - 3));
            }
        });
        cudaMalloc(&data_, sizeof host);
        cudaMemcpy(data_, host, sizeof host, cudaMemcpyHostToDevice);
    }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { cudaFree(data_); }

    void* data() const { return data_; }

    // A sum in which every place has its own weight. It counts in sixteenths, which leaves out the
    // last digits of GELU, the only step that is not exact.
    void show(const char* name) const {
        double host[kElements] = {};
        cudaMemcpy(host, data_, sizeof host, cudaMemcpyDeviceToHost);
        long long sum = 0;
        as_type(type_, host, [&](auto* values) {
            for (int i = 0; i < kElements; ++i)
                sum += (i + 1) * std::llround(16 * static_cast<float>(values[i]));
        });
        std::printf(", %s %lld", name, sum);
    }

  private:
    cudaDataType type_;
    void* data_ = nullptr;
};

struct Product {
    cudaDataType a = kFloat, b = a, c = a, d = c;
    cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
    cudaDataType scale = kFloat, bias = c, auxiliary = c;
    cublasOperation_t transa = CUBLAS_OP_T, transb = CUBLAS_OP_N;
    int epilogue = CUBLASLT_EPILOGUE_DEFAULT;
    int m = 16, n = 8, k = 32, padding = 0, count = 1;
    const char* by_rows = "";  // the matrices in CUBLASLT_ORDER_ROW
    const char* scaled = "";   // those with a scale, where X is the auxiliary one
    float alpha = 2, beta = -1;
    float unit = 1;  // of A, C, the bias and the auxiliary matrix; GELU is exact for 16
    bool is_in_place = false, has_device_scalars = false;
};

template <typename T>
void set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t attribute, T value) {
    cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof(T));
}

inline cublasLtMatrixLayout_t layout_of(const Product& p, char name, cudaDataType type, int rows,
                                        int columns) {
    const int order =
        std::strchr(p.by_rows, name) != nullptr ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    cublasLtMatrixLayout_t layout = nullptr;
    cublasLtMatrixLayoutCreate(&layout, type, rows, columns,
                               (order == CUBLASLT_ORDER_ROW ? columns : rows) + p.padding);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &p.count, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &kStride,
                                     8);
    return layout;
}

inline void show(cublasLtHandle_t handle, const char* name, const Product& p) {
    const bool has_bits = (p.epilogue & kHasAuxiliary) != 0 && (p.epilogue & kHasRelu) != 0;
    const Array a(p.a, 1, p.unit), b(p.b, 2), c(p.c, 3, p.unit), d(p.d, 4), bias(p.bias, 5, p.unit);
    const Array auxiliary(has_bits ? kBits : p.auxiliary, 6, p.unit);

    // Each is 16 bytes after the last: alpha, beta, five scales, and two greatest magnitudes.
    alignas(16) float host[9][4] = {{}, {}, {2}, {0.25F}, {4}, {8}, {0.5F}, {-1}, {-1}};
    as_type(p.scale, host[0], [&](auto* x) { *x = std::decay_t<decltype(*x)>(p.alpha); });
    as_type(p.scale, host[1], [&](auto* x) { *x = std::decay_t<decltype(*x)>(p.beta); });
    float (*device)[4] = nullptr;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    const auto if_scaled = [&](char matrix, int i) {
        return std::strchr(p.scaled, matrix) != nullptr ? device + i : nullptr;
    };

    cublasLtMatmulDesc_t operation = nullptr;
    cublasLtMatmulDescCreate(&operation, p.compute, p.scale);
    set(operation, CUBLASLT_MATMUL_DESC_TRANSA, p.transa);
    set(operation, CUBLASLT_MATMUL_DESC_TRANSB, p.transb);
    set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, p.epilogue);
    set(operation, CUBLASLT_MATMUL_DESC_POINTER_MODE, p.has_device_scalars ? 1 : 0);
    const std::int64_t stride = p.count > 1 ? kStride : 0;
    if ((p.epilogue & (kReadsBias | kWritesBias)) != 0) {
        set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data());
        set(operation, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, stride);
        if (p.bias != p.c) set(operation, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, p.bias);
    }
    if ((p.epilogue & kHasAuxiliary) != 0) {
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary.data());
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, std::int64_t{has_bits ? 128 : 32});
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE,
            has_bits ? 8 * stride : stride);
        if (p.auxiliary != p.c)
            set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, p.auxiliary);
    }
    set(operation, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, if_scaled('A', 2));
    set(operation, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, if_scaled('B', 3));
    set(operation, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, if_scaled('C', 4));
    set(operation, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, if_scaled('D', 5));
    set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, if_scaled('X', 6));
    set(operation, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, if_scaled('D', 7));
    set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, if_scaled('X', 8));

    const cublasLtMatrixLayout_t layouts[] = {
        p.transa == CUBLAS_OP_N ? layout_of(p, 'A', p.a, p.m, p.k)
                                : layout_of(p, 'A', p.a, p.k, p.m),
        p.transb == CUBLAS_OP_N ? layout_of(p, 'B', p.b, p.k, p.n)
                                : layout_of(p, 'B', p.b, p.n, p.k),
        layout_of(p, 'C', p.c, p.m, p.n), layout_of(p, 'D', p.d, p.m, p.n)};
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulPreferenceInit(&preference);
    constexpr size_t kWorkspaceBytes = 1 << 20;
    cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                         &kWorkspaceBytes, sizeof kWorkspaceBytes);
    cublasLtMatmulHeuristicResult_t result{};
    int found = 0;
    const cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(handle, operation, layouts[0], layouts[1], layouts[2],
                                       layouts[3], &preference, 1, &result, &found);
    std::printf("%s: status %d, found %d", name, status, found);
    if (found > 0) {
        const auto* scalars = p.has_device_scalars ? device : host;
        void* workspace = nullptr;
        cudaMalloc(&workspace, kWorkspaceBytes);
        std::printf(
            ", status %d",
            cublasLtMatmul(handle, operation, scalars, a.data(), layouts[0], b.data(), layouts[1],
                           scalars + 1, p.is_in_place ? d.data() : c.data(), layouts[2], d.data(),
                           layouts[3], &result.algo, workspace, kWorkspaceBytes, nullptr));
        d.show("D");
        if ((p.epilogue & kWritesBias) != 0) bias.show("bias");
        if ((p.epilogue & kHasAuxiliary) != 0) auxiliary.show("auxiliary");
        cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
        if (host[7][0] >= 0) std::printf(", greatest %g %g", host[7][0], host[8][0]);
        cudaFree(workspace);
    }
    std::printf("\n");
    for (cublasLtMatrixLayout_t layout : layouts) cublasLtMatrixLayoutDestroy(layout);
    cublasLtMatmulDescDestroy(operation);
    cudaFree(device);
}

inline void show_attributes() {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_16F, kHalf);
    for (const auto attribute : {CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_EPILOGUE,
                                 CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_FAST_ACCUM,
                                 CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE}) {
        size_t bytes = 0;
        long long values[2] = {};
        cublasLtMatmulDescGetAttribute(&operation, attribute, nullptr, 0, &bytes);
        cublasLtMatmulDescGetAttribute(&operation, attribute, values, bytes, nullptr);
        std::printf("attribute %d: %zu bytes, %lld, status %d for twice the size\n", attribute,
                    bytes, values[0],
                    cublasLtMatmulDescSetAttribute(&operation, attribute, values, 2 * bytes));
    }
}

// Shows the product that the changes make of `base`.
#define PRODUCT(base, ...)                        \
    {                                             \
        Product p = base;                         \
        __VA_ARGS__;                              \
        show(handle, #base ", " #__VA_ARGS__, p); \
    }

inline void show_layouts(cublasLtHandle_t handle) {
    const Product floats;
    PRODUCT(floats, p.m = 5, p.n = 3, p.k = 7, p.padding = 2)
    PRODUCT(floats, p.transa = CUBLAS_OP_N, p.transb = CUBLAS_OP_T, p.count = 2)
    PRODUCT(floats, p.by_rows = "ABCD", p.padding = 4)
    PRODUCT(floats, p.by_rows = "B", p.is_in_place = true, p.has_device_scalars = true)
    PRODUCT(floats, p.by_rows = "D")
    PRODUCT(floats, p.padding = -1)
    PRODUCT(floats, p.scale = kHalf)
    PRODUCT(floats, p.b = kHalf)
    PRODUCT(floats, p.scaled = "A")
    PRODUCT(Product{kDouble}, p.compute = CUBLAS_COMPUTE_64F, p.scale = kDouble)
    PRODUCT(Product{kHalf}, p.compute = CUBLAS_COMPUTE_16F, p.scale = kHalf)
    PRODUCT(Product{kHalf}, p.c = p.d = kFloat)
}

inline void show_epilogues(cublasLtHandle_t handle) {
    const Product floats, bfloats = {kBfloat};
    for (const int epilogue : {2, 4, 6, 32, 36, 130, 134, 136, 152, 160, 164, 192, 208}) {
        std::printf("%d: ", epilogue);
        PRODUCT(floats, p.epilogue = epilogue, p.unit = 16, p.count = 2)
    }
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_GELU, p.alpha = 0)
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_DGELU, p.alpha = 0)
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_BGRADA, p.transa = CUBLAS_OP_N)
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_BGRADB)
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_BIAS, p.by_rows = "CD")
    PRODUCT(floats, p.epilogue = CUBLASLT_EPILOGUE_BIAS, p.bias = kHalf)
    PRODUCT(bfloats, p.epilogue = CUBLASLT_EPILOGUE_GELU_AUX_BIAS, p.unit = 16)
    PRODUCT(bfloats, p.epilogue = CUBLASLT_EPILOGUE_DGELU, p.unit = 16)
    PRODUCT(bfloats, p.epilogue = CUBLASLT_EPILOGUE_BGRADB, p.transb = CUBLAS_OP_T)
}

inline void show_8_bits(cublasLtHandle_t handle) {
    const Product wide = {kE4M3, kE5M2, kBfloat}, narrow = {kE4M3, kE4M3, kHalf, kE4M3};
    PRODUCT(wide, p.scaled = "ABC", p.epilogue = CUBLASLT_EPILOGUE_BIAS)
    PRODUCT(wide, p.c = p.d = kFloat, p.epilogue = CUBLASLT_EPILOGUE_RELU_BIAS)
    PRODUCT(wide, p.scaled = "ABD", p.d = kE5M2)
    PRODUCT(wide, p.scaled = "D")
    PRODUCT(wide, p.a = kE5M2)
    PRODUCT(wide, p.transa = CUBLAS_OP_N)
    PRODUCT(wide, p.k = 24)
    PRODUCT(narrow, p.scaled = "AD")
    PRODUCT(narrow, p.scaled = "ADX", p.auxiliary = kE4M3,
            p.epilogue = CUBLASLT_EPILOGUE_GELU_AUX_BIAS, p.unit = 16)
}

#undef PRODUCT

// A handle of cuBLAS serves too.
inline void show_all(cublasHandle_t cublas) {
    cublasLtHandle_t handle = nullptr;
    std::printf("cublasLtCreate: %s\n", cublasLtGetStatusName(cublasLtCreate(&handle)));
    show_attributes();
    show_layouts(reinterpret_cast<cublasLtHandle_t>(cublas));
    show_epilogues(handle);
    show_8_bits(handle);
    std::printf("cublasLtDestroy: %s\n", cublasLtGetStatusName(cublasLtDestroy(handle)));
}

}  // namespace lt
