// Each instruction runs on many operands, and one number stands for all its results.
#include <cstdio>
#include <cstring>
#include <vector>

using Word = unsigned long long;

// A row names the constraints of the result and of up to three operands, and then the PTX.
// clang-format off
#define INSTRUCTIONS(X) \
    X(r, r, r, r, "add.s32 %0, %1, %2;") X(r, r, r, r, "add.sat.s32 %0, %1, %2;") \
    X(h, h, h, h, "sub.u16 %0, %1, %2;") X(r, r, r, r, "sub.sat.s32 %0, %1, %2;") \
    X(r, r, r, r, "mul.hi.s32 %0, %1, %2;") X(l, l, l, l, "mul.hi.u64 %0, %1, %2;") \
    X(l, r, r, r, "mul.wide.s32 %0, %1, %2;") X(r, h, h, h, "mul.wide.u16 %0, %1, %2;") \
    X(l, l, l, l, "mad.lo.s64 %0, %1, %2, %3;") X(l, r, r, l, "mad.wide.u32 %0, %1, %2, %3;") \
    X(r, r, r, r, "mad.hi.sat.s32 %0, %1, %2, %3;") X(r, r, r, r, "mul24.hi.s32 %0, %1, %2;") \
    X(r, r, r, r, "mad24.lo.u32 %0, %1, %2, %3;") X(r, r, r, r, "sad.s32 %0, %1, %2, %3;") \
    X(r, r, r, r, "{ .reg .b32 t; or.b32 t, %2, 2; div.s32 %0, %1, t; }") \
    X(l, l, l, l, "{ .reg .b64 t; or.b64 t, %2, 2; rem.u64 %0, %1, t; }") \
    X(r, r, r, r, "abs.s32 %0, %1;") X(l, l, l, l, "neg.s64 %0, %1;") \
    X(r, r, r, r, "min.s32 %0, %1, %2;") X(l, l, l, l, "max.u64 %0, %1, %2;") \
    X(r, r, r, r, "dp4a.s32.u32 %0, %1, %2, %3;") X(r, r, r, r, "dp2a.hi.u32.s32 %0, %1, %2, %3;") \
    X(r, r, r, r, "vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;") \
    X(r, r, r, r, "vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;") \
    X(r, r, r, r, "{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, 0; }") \
    X(l, l, l, l, "{ .reg .u64 t; sub.cc.u64 t, %1, %2; subc.cc.u64 t, t, %3; subc.u64 %0, t, 0; }") \
    X(r, r, r, r, "{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }") \
    X(r, r, r, r, "{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, t; }") \
    X(l, l, l, l, "{ .reg .b64 t; not.b64 t, %1; and.b64 t, t, %2; xor.b64 %0, t, %3; }") \
    X(r, r, r, r, "cnot.b32 %0, %1;") X(r, r, r, r, "lop3.b32 %0, %1, %2, %3, (0xF0 & 0xCC) | 0xAA;") \
    X(r, r, r, r, "shl.b32 %0, %1, %2;") X(r, r, r, r, "shr.s32 %0, %1, %2;") X(l, l, r, r, "shr.u64 %0, %1, %2;") \
    X(r, r, r, r, "shf.l.wrap.b32 %0, %1, %2, %3;") X(r, r, r, r, "shf.r.clamp.b32 %0, %1, %2, %3;") \
    X(r, r, r, r, "prmt.b32 %0, %1, %2, %3;") X(r, l, l, l, "popc.b64 %0, %1;") X(r, r, r, r, "clz.b32 %0, %1;") \
    X(l, l, l, l, "brev.b64 %0, %1;") X(r, r, r, r, "bfind.s32 %0, %1;") X(r, l, l, l, "bfind.shiftamt.u64 %0, %1;") \
    X(r, r, r, r, "bfe.u32 %0, %1, %2, %3;") X(r, r, r, r, "bfe.s32 %0, %1, %2, %3;") \
    X(l, l, l, l, "bfe.s64 %0, %1, 28, 40;") X(r, r, r, r, "bfi.b32 %0, %1, 0x5A5A5A5A, %2, %3;") \
    X(r, r, r, r, "bmsk.clamp.b32 %0, %1, %2;") X(r, r, r, r, "szext.wrap.s32 %0, %1, %2;") \
    X(r, r, r, r, "{ .reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, -2; }") \
    X(l, r, r, r, "mov.b64 %0, {%1, %2};") X(h, l, l, l, "mov.b64 {_, %0, _, _}, %1;") \
    X(r, r, r, r, "{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; @p mov.b32 %0, %3; @q mov.b32 %0, -7; }") \
    X(r, f, f, r, "{ .reg .pred p<2>; setp.hi.u32 p0, %3, 31; setp.geu.xor.f32 p1, %1, %2, !p0; selp.b32 %0, 3, 4, p1; }") \
    X(f, r, r, r, "set.ne.f32.s32 %0, %1, %2;") X(r, d, d, d, "set.num.u32.f64 %0, %1, %2;") \
    X(r, r, r, f, "slct.b32.f32 %0, %1, %2, %3;") \
    X(r, r, r, r, "{ .reg .pred p; .reg .b32 t; mov.b32 t, %1; mov.b32 %0, 0; AGAIN: shr.u32 t, t, 3; add.s32 %0, %0, 1; setp.eq.u32 p, t, 0; @!p bra AGAIN; }") \
    X(f, f, f, f, "add.rm.f32 %0, %1, %2;") X(f, f, f, f, "sub.ftz.sat.f32 %0, %1, %2;") \
    X(f, f, f, f, "mul.rp.f32 %0, %1, 0f3DCCCCCD;") X(f, f, f, f, "fma.rn.f32 %0, %1, %2, -1.5e-1;") \
    X(d, d, d, d, "fma.rz.f64 %0, %1, %2, %3;") X(f, f, f, f, "div.rn.f32 %0, %1, %2;") \
    X(d, d, d, d, "rcp.rn.f64 %0, %1;") X(f, f, f, f, "sqrt.rz.f32 %0, %1;") X(f, f, f, f, "abs.ftz.f32 %0, %1;") \
    X(f, f, f, f, "min.f32 %0, %1, %2;") X(f, f, f, f, "max.NaN.f32 %0, %1, %2;") X(d, d, d, d, "copysign.f64 %0, %1, %2;") \
    X(r, f, f, f, "{ .reg .pred p; testp.normal.f32 p, %1; selp.b32 %0, 1, 0, p; }") \
    X(r, r, r, r, "sub.f16x2 %0, %1, %2;") X(r, r, r, r, "fma.rn.relu.f16x2 %0, %1, %2, %3;") \
    X(h, h, h, h, "mul.ftz.f16 %0, %1, %2;") X(r, r, r, r, "fma.rn.bf16x2 %0, %1, %2, %3;") \
    X(r, r, r, r, "max.bf16x2 %0, %1, %2;") \
    X(l, r, r, r, "cvt.s64.s8 %0, %1;") X(r, l, l, l, "cvt.sat.u8.s64 %0, %1;") X(r, r, r, r, "cvt.s16.u32 %0, %1;") \
    X(r, f, f, f, "cvt.rni.s32.f32 %0, %1;") X(r, f, f, f, "cvt.rpi.sat.s8.f32 %0, %1;") \
    X(l, d, d, d, "cvt.rmi.u64.f64 %0, %1;") X(r, h, h, h, "cvt.rzi.s32.f16 %0, %1;") \
    X(f, l, l, l, "cvt.rm.f32.s64 %0, %1;") X(d, l, l, l, "cvt.rz.f64.u64 %0, %1;") X(h, r, r, r, "cvt.rn.f16.s32 %0, %1;") \
    X(f, f, f, f, "cvt.rni.f32.f32 %0, %1;") X(f, f, f, f, "cvt.sat.f32.f32 %0, %1;") X(f, d, d, d, "cvt.rp.f32.f64 %0, %1;") \
    X(f, h, h, h, "cvt.f32.f16 %0, %1;") X(h, f, f, f, "cvt.rz.bf16.f32 %0, %1;") \
    X(r, f, f, f, "cvt.rn.relu.satfinite.f16x2.f32 %0, %1, %2;") X(r, f, f, f, "cvt.rn.bf16x2.f32 %0, %1, %2;") \
    X(h, f, f, f, "cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;") X(h, r, r, r, "cvt.rn.satfinite.e5m2x2.f16x2 %0, %1;") \
    X(r, h, h, h, "cvt.rn.f16x2.e4m3x2 %0, %1;") X(r, f, f, f, "cvt.rna.tf32.f32 %0, %1;") \
    X(r, f, f, f, "cvt.rn.tf32.f32 %0, %1;") X(r, r, r, r, "cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;") \
    X(r, r, r, r, "cvt.pack.sat.u16.s32 %0, %1, %2;")
// clang-format on

// Edge cases, both as integers and as the bits of floats of each size.
constexpr int kSamples = 24;
constexpr int kCases = kSamples * kSamples;
__constant__ Word samples[kSamples] = {0,
                                       1,
                                       5,
                                       31,
                                       32,
                                       40,
                                       0x8C5A,
                                       0x4100,
                                       0x3C013555,
                                       0x3FC00000,
                                       0xC0200000,
                                       0x00400001,
                                       0x7F800000,
                                       0x7FFFFFFF,
                                       0x80000000,
                                       0x3DCCCCCD,
                                       0x4F7BF000,
                                       0x43E88000,
                                       0x3FB999999999999A,
                                       0xC004000000000000,
                                       0x43E5F00D12345678,
                                       0x8000000000000000,
                                       0x7FF0000000000000,
                                       ~0ULL};

namespace operand {

using h = unsigned short;
using r = unsigned;
using l = Word;
using f = float;
using d = double;

}  // namespace operand

template <typename T>
__device__ T from_bits(Word bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The bits of a NaN are left open.
__device__ Word to_bits(float x) { return isnan(x) ? 1 : __float_as_uint(x); }
__device__ Word to_bits(double x) { return isnan(x) ? 1 : __double_as_longlong(x); }
template <typename T>
__device__ Word to_bits(T x) {
    return x;
}

#define RUN(D, A, B, C, text)                                             \
    {                                                                     \
        operand::D result;                                                \
        asm(text                                                          \
            : "=" #D(result)                                              \
            : #A(from_bits<operand::A>(a)), #B(from_bits<operand::B>(b)), \
              #C(from_bits<operand::C>(c)));                              \
        *results++ = to_bits(result);                                     \
    }
#define TEXT(D, A, B, C, text) text,

const char* const kTexts[] = {INSTRUCTIONS(TEXT)};
constexpr int kInstructions = sizeof kTexts / sizeof *kTexts;

__global__ void run_all(Word* results) {
    const Word a = samples[threadIdx.x];
    const Word b = samples[blockIdx.x];
    const Word c = samples[(threadIdx.x * 7 + blockIdx.x * 5 + 3) % kSamples];
    results += (blockIdx.x * kSamples + threadIdx.x) * kInstructions;
    INSTRUCTIONS(RUN)
}

// Every result is printed on request, to find the one that makes a digest differ.
void show_arithmetic(bool in_full) {
    std::vector<Word> results(std::size_t{kCases} * kInstructions);
    Word* on_device = nullptr;
    cudaMalloc(&on_device, results.size() * sizeof(Word));
    run_all<<<kSamples, kSamples>>>(on_device);
    cudaMemcpy(results.data(), on_device, results.size() * sizeof(Word), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    for (int instruction = 0; instruction < kInstructions; ++instruction) {
        Word digest = 0;
        for (int i = 0; i < kCases; ++i) {
            const Word result = results[i * kInstructions + instruction];
            digest = (digest ^ result ^ result >> 29U) * 0x9E3779B97F4A7C15;
            if (in_full)
                std::printf("%s %d %d: %llx\n", kTexts[instruction], i % kSamples, i / kSamples,
                            result);
        }
        std::printf("%08llx %s\n", digest >> 32U, kTexts[instruction]);
    }
}
