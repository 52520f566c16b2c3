// ldmatrix, stmatrix, movmatrix and mma.sync.
#include "../show.h"

constexpr int kLanes = 32;

__device__ unsigned scrambled(unsigned n) {
    n = (n + threadIdx.x * 97 + 1) * 0x9E3779B1;
    return (n ^ n >> 15U) * 0x85EBCA77;
}

// Every lane's values count, and so does their order.
template <int Count>
__device__ void add_digest(unsigned* digest, const unsigned (&values)[Count]) {
    for (int i = 0; i < Count; ++i)
        atomicAdd(digest, (values[i] ^ values[i] >> 16U) * (scrambled(i) | 1U));
}

__global__ void move_matrices(unsigned* digests) {
    __shared__ __align__(16) unsigned short tile[kLanes][24];
    const unsigned lane = threadIdx.x;
    for (int i = 0; i < 24; ++i) tile[lane][i] = lane * 100 + i;
    __syncwarp();
    const auto row = static_cast<unsigned>(__cvta_generic_to_shared(tile[lane * 5 % kLanes]));
    unsigned r[4] = {};
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1 + 16];"
                 : "=r"(r[0])
                 : "r"(row));
    add_digest(digests++, r);
    asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];"
                 : "=r"(r[0]), "=r"(r[1])
                 : "r"(row));
    add_digest(digests++, r);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "l"(tile[lane])
                 : "memory");
    add_digest(digests++, r);
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(r[2]));
    add_digest(digests++, r);
    __syncwarp();
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(row), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])
                 : "memory");
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0 + 32], {%1};"
                 :
                 : "r"(row), "r"(r[3])
                 : "memory");
    __syncwarp();
    add_digest(digests, reinterpret_cast<const unsigned (&)[12]>(tile[lane]));
}

// The masks keep the numbers finite, and near enough in size for their rounding to show.
#define MULTIPLY(form, keep, set, keep_c, set_c, operands)                             \
    {                                                                                  \
        unsigned in[6], sums[4];                                                       \
        for (int i = 0; i < 6; ++i) in[i] = (scrambled(i) & (keep)) | (set);           \
        for (int i = 0; i < 4; ++i) sums[i] = (scrambled(6 + i) & (keep_c)) | (set_c); \
        asm("mma.sync.aligned." form " " operands ";"                                  \
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])               \
            : "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3]), "r"(in[4]), "r"(in[5])); \
        add_digest(digests++, sums);                                                   \
    }
#define LARGE "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}"
#define SMALL "{%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3}"
#define HALVES 0x8FFF8FFF, 0x30003000
#define FLOATS 0x81FFFFFF, 0x3E000000
#define WITH(macro, ...) macro(__VA_ARGS__)

__global__ void multiply_matrices(unsigned* digests) {
    WITH(MULTIPLY, "m16n8k16.row.col.f32.f16.f16.f32", HALVES, FLOATS, LARGE)
    WITH(MULTIPLY, "m16n8k8.row.col.f32.f16.f16.f32", HALVES, FLOATS, SMALL)
    WITH(MULTIPLY, "m16n8k16.row.col.f16.f16.f16.f16", HALVES, HALVES,
         "{%0, %1}, {%4, %5, %6, %7}, {%8, %9}, {%2, %3}")
    WITH(MULTIPLY, "m16n8k16.row.col.f32.bf16.bf16.f32", 0x81FF81FF, 0x3E003E00, FLOATS, LARGE)
    WITH(MULTIPLY, "m16n8k8.row.col.f32.tf32.tf32.f32", FLOATS, FLOATS, LARGE)
    WITH(MULTIPLY, "m16n8k4.row.col.f32.tf32.tf32.f32", FLOATS, FLOATS, SMALL)
    WITH(MULTIPLY, "m16n8k32.row.col.f32.e4m3.e5m2.f32", 0x8F8F8F8F, 0x30303030, 0x80F00000,
         0x3F000000, LARGE)
    WITH(MULTIPLY, "m16n8k32.row.col.s32.s8.u8.s32", ~0U, 0, ~0U, 0, LARGE)
    WITH(MULTIPLY, "m16n8k16.row.col.satfinite.s32.s8.s8.s32", ~0U, 0, 0xFFFF, 0x7FFF0000, SMALL)
    WITH(MULTIPLY, "m8n8k16.row.col.s32.u8.u8.s32", ~0U, 0, 0xFF, 0,
         "{%0, %1}, {%4}, {%8}, {%2, %3}")

    double x[6];
    for (int i = 0; i < 6; ++i) x[i] = 1.0 / (scrambled(i) % 1000 + 1);
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(x[0]), "+d"(x[1])
        : "d"(x[4]), "d"(x[5]));
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %0, %1}, {%5, "
        "%4}, {%0, %1, %2, %3};"
        : "+d"(x[0]), "+d"(x[1]), "+d"(x[2]), "+d"(x[3])
        : "d"(x[4]), "d"(x[5]));
    unsigned words[4];
    for (int i = 0; i < 4; ++i) words[i] = __double2loint(x[i]);
    add_digest(digests, words);
}

void show_matrices() {
    const Results<unsigned> digests(11);
    move_matrices<<<1, kLanes>>>(digests.data());
    digests.show("ldmatrix, movmatrix and stmatrix", 5);
    multiply_matrices<<<1, kLanes>>>(digests.data());
    digests.show("mma.sync");
}
