// A matrix product on tensor cores, which multiply whole tiles of 16-bit floats. They are so fast
// that every step after the first is about feeding them. Step 1 is here, and each later step has a
// file of its own. main.cpp checks and times them. To build it without make:
//
//     nvcc -std=c++17 -O2 -arch=native -I../../common/inc -o tensorMul tensorMul.cu main.cpp
//
// For Hopper's own steps, write -gencode=arch=compute_90a,code=sm_90a in the place of -arch.
#include <starter/cuda_check.h>
#include <starter/grid.h>

#include "padding.cuh"
#include "step2_shared_tiles.cuh"
#include "step3_pipeline.cuh"
#include "support.cuh"
#include "tensorMul.h"
#include "tiles.cuh"

#ifdef TENSOR_MUL_BUILDS_WGMMA
#include "step4_wgmma.cuh"
#include "step5_loader.cuh"
#define IF_BUILT(launch) launch
#else
#define IF_BUILT(launch) nullptr
#endif

namespace tensor_mul {

// Step 1. A warp computes 16 x 16 elements of c. A fragment is such a tile, spread over the
// registers of the warp's 32 lanes, so all of them make each call together.
namespace direct {

constexpr unsigned kTile = 16;

__global__ void direct_kernel(Product p) {
#ifdef TENSOR_MUL_HAS_WMMA
    using namespace nvcuda::wmma;
    fragment<matrix_a, kTile, kTile, kTile, half, row_major> a;
    fragment<matrix_b, kTile, kTile, kTile, half, row_major> b;
    fragment<accumulator, kTile, kTile, kTile, float> sums;

    const Corner corner = corner_of_tile(p, kTile, kTile, blockIdx.x);
    fill_fragment(sums, 0.0F);
    for (size_t i = 0; i < p.k; i += kTile) {
        load_matrix_sync(a, p.a + size_t{corner.row} * p.k + i, p.k);
        load_matrix_sync(b, p.b + i * p.n + corner.column, p.n);
        mma_sync(sums, a, b, sums);  // sums = a b + sums
    }

    // Which lane holds which sum differs between GPUs, so they go through memory to be rounded.
    __shared__ __align__(32) float tile[kTile][kTile];
    store_matrix_sync(&tile[0][0], sums, kTile, mem_row_major);
    __syncwarp();  // the tile is whole before anyone reads it
    const unsigned x = threadIdx.x % kTile;
    for (unsigned y = threadIdx.x / kTile; y < kTile; y += kLanes / kTile)
        p.c[size_t{corner.row + y} * p.n + corner.column + x] = __float2half(tile[y][x]);
#endif
}

inline void launch(const Product& p) {
    direct_kernel<<<count_tiles(p, kTile, kTile), kLanes>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

}  // namespace direct

const std::initializer_list<Step> kSteps = {
    {"direct", why_no_wmma, has_whole_tiles, direct::launch},
    {"shared_tiles", why_no_wmma, has_aligned_rows, shared_tiles::launch},
    {"pipeline", why_no_wmma, has_aligned_rows, pipeline::launch},
    {"wgmma", why_no_wgmma, has_aligned_rows, IF_BUILT(warpgroups::launch)},
    {"loader", why_no_wgmma, has_aligned_rows, IF_BUILT(loader::launch)}};

void multiply(const Step& step, const Product& product, const Product& padded) {
    if (step.suits(product)) return step.launch(product);
    resize(product.a, {product.m, product.k}, padded.a, {padded.m, padded.k});
    resize(product.b, {product.k, product.n}, padded.b, {padded.k, padded.n});
    step.launch(padded);
    resize(padded.c, {padded.m, padded.n}, product.c, {product.m, product.n});
}

}  // namespace tensor_mul
