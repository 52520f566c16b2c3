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
#include "step4_mma_sync.cuh"
#include "support.cuh"
#include "tensorMul.h"
#include "tiles.cuh"

#ifdef TENSOR_MUL_BUILDS_WGMMA
#include "step5_wgmma.cuh"
#include "step6_loader.cuh"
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
    {"direct", why_no_wmma, kWholeFragments, direct::launch},
    {"shared_tiles", why_no_wmma, kAlignedRows, shared_tiles::launch},
    {"pipeline", why_no_wmma, kAlignedRows, pipeline::launch},
    {"mma_sync", why_no_mma, kAlignedRows, mma::launch},
    {"wgmma", why_no_wgmma, kAlignedRows, IF_BUILT(warpgroups::launch)},
    {"loader", why_no_wgmma, kAlignedRows, IF_BUILT(loader::launch)}};

size_t padding_count(const Step& step, size_t m, size_t n, size_t k) {
    const auto [a, b, c] = paddings_of(step.needs, static_cast<unsigned>(m),
                                       static_cast<unsigned>(n), static_cast<unsigned>(k));
    return a.count() + b.count() + c.count();
}

void multiply(const Step& step, const Product& product, half* padding) {
    const auto [a, b, c] = paddings_of(step.needs, product.m, product.n, product.k);
    const Product padded = {a.is_needed() ? padding : product.a,
                            b.is_needed() ? padding + a.count() : product.b,
                            c.is_needed() ? padding + a.count() + b.count() : product.c,
                            c.padded.rows,
                            c.padded.columns,
                            a.padded.columns};
    if (a.is_needed()) resize(product.a, a.given, padded.a, a.padded);
    if (b.is_needed()) resize(product.b, b.given, padded.b, b.padded);
    step.launch(padded);
    if (c.is_needed()) resize(padded.c, c.padded, product.c, c.given);
}

}  // namespace tensor_mul
