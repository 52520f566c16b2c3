// Bulk copies. One thread asks for a whole box of a matrix, and a unit of the multiprocessor, the
// TMA, works out the addresses and moves it. What lies outside the matrix is read as zeros, and is
// never written, so the kernels need no tests for edges.
#pragma once

#include <cuda.h>
#include <starter/cuda_check.h>

#include "../tensorMul.h"
#include "../tiles.cuh"
#include "barrier.cuh"

namespace tensor_mul::hopper {

constexpr unsigned kBoxColumns = 64;  // which is 128 bytes, or once across all the banks

// The TMA swizzles a box as it moves it, and wgmma expects that.
template <unsigned kRows>
using Box = Swizzled<kRows, kBoxColumns>;

// The function is the driver's. Asking the runtime for it saves linking with the driver's library.
inline auto find_encoder() {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                                cudaEnableDefault));
#else
    CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault));
#endif
    CUDA_CHECK(function != nullptr ? cudaSuccess : cudaErrorCallRequiresNewerDriver);
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// With Microsoft's compiler, the toolkit's type for a map lacks the alignment that the TMA needs.
constexpr size_t kMapAlignment = alignof(CUtensorMap) < 64 ? 64 : alignof(CUtensorMap);

// A map tells the TMA where a matrix is, how large it is, and how large its boxes are.
inline CUtensorMap map_of(half* matrix, unsigned rows, unsigned columns, unsigned box_rows) {
    static const auto encode = find_encoder();
    const cuuint64_t sides[] = {columns, rows};
    const cuuint64_t row_bytes = columns * sizeof(half);
    const cuuint32_t box_sides[] = {kBoxColumns, box_rows};
    const cuuint32_t steps[] = {1, 1};
    alignas(kMapAlignment) CUtensorMap map{};
    const CUresult encoded =
        encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, sides, &row_bytes, box_sides,
               steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    CUDA_CHECK(encoded == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue);
    return map;
}

// Starts to load a box. Its bytes count at the barrier as they come.
__device__ inline void load_box(void* box, const CUtensorMap& map, Corner from, Barrier& barrier) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_offset(box)),
        "l"(&map), "r"(from.column), "r"(from.row), "r"(shared_offset(&barrier))
        : "memory");
}

// Lets the TMA see what this thread has written to shared memory.
__device__ inline void show_to_bulk_copies() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts to store a box.
__device__ inline void store_box(const void* box, const CUtensorMap& map, Corner to) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%2, %3}], [%0];"
        "cp.async.bulk.commit_group;" ::"r"(shared_offset(box)),
        "l"(&map), "r"(to.column), "r"(to.row)
        : "memory");
}

// Waits until all but the latest kLeft of this thread's stores have read their boxes.
template <unsigned kLeft>
__device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kLeft) : "memory");
}

}  // namespace tensor_mul::hopper
