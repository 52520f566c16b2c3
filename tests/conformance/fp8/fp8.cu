// 8-bit floats. Each line has digests of a conversion's results, for all the inputs of its kind.
#include <cuda_fp8.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

#include "../show.h"

static_assert(sizeof(__nv_fp8_e4m3) == 1 && alignof(__nv_fp8x2_e5m2) == 2 &&
              alignof(__nv_fp8x4_e8m0) == 4 && std::is_trivial_v<__nv_fp8_e4m3>);
static_assert(!std::is_convertible_v<float, __nv_fp8_e4m3> &&
              !std::is_convertible_v<__nv_fp8_e4m3, float>);

using Digest = unsigned long long;
constexpr int kMostColumns = 16;
constexpr unsigned kThreads = 256;

template <typename To, typename From>
__host__ __device__ To same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// Adds one input's results to a row of digests. Each input has its own weight.
struct Row {
    Digest* next;
    unsigned input;

    __device__ __noinline__ void add_bits(Digest bits) {
        const Digest mixed = (bits + 1) * (2ULL * input + 1) * 0x9E3779B97F4A7C15ULL;
        *next++ += (mixed ^ mixed >> 29U) % 1000003;
    }
    template <typename T>
    __device__ void add(T value) {
        Digest bits = 0;
        memcpy(&bits, &value, sizeof value);
        add_bits(bits);
    }
};

// Inputs come in threes: a number with four bits of fraction, as every value of a format and every
// tie between two has, and its nearest neighbours.
__device__ float float_at(unsigned i) { return same_bits<float>((i / 3 << 19U) + i % 3 - 1); }
// The exponents reach past E8M0's at both ends, and the last is that of infinity and NaN.
__device__ double double_at(unsigned i) {
    const Digest sign = i / 3 / 4096, step = i / 3 / 16 % 256, fraction = i / 3 % 16;
    const Digest exponent = step == 255 ? 0x7FF : 1023 - 130 + step + step / 64 * 2;
    return same_bits<double>((sign << 63U | exponent << 52U | fraction << 48U) + i % 3 - 1);
}
__device__ unsigned short half_bits_at(unsigned i) {
    return static_cast<unsigned short>((i / 3 << 3U) + i % 3 - 1);
}
__device__ long long integer_at(unsigned i) {
    return static_cast<long long>(((i / 3 % 64 - 32ULL) << i / 192 % 64) + i % 3 - 1);
}
constexpr unsigned kInputs = 3 * 8192;

template <typename One, typename Two, typename Four>
struct Widen {
    static constexpr unsigned kCount = 256;
    __device__ static void convert(unsigned i, Row row) {
        One one;
        Two two;
        Four four;
        one.__x = static_cast<__nv_fp8_storage_t>(i);
        two.__x = static_cast<__nv_fp8x2_storage_t>(i * 0x0301U);
        four.__x = i * 0x07050301U;
        const auto wide = static_cast<double>(one);
        const auto floats = static_cast<float4>(four);
        row.add(static_cast<float>(one));
        row.add(wide == wide ? wide : 0.1);
        row.add(static_cast<__half>(one));
        row.add(static_cast<__nv_bfloat16>(one));
        row.add(static_cast<bool>(one));
        row.add(static_cast<signed char>(one));
        row.add(static_cast<unsigned char>(one));
        row.add(static_cast<short>(one));
        row.add(static_cast<int>(one));
        row.add(static_cast<unsigned>(one));
        row.add(static_cast<long long>(one));
        row.add(static_cast<unsigned long long>(one));
        row.add(static_cast<float2>(two));
        row.add(static_cast<__half2_raw>(static_cast<__half2>(two)));
        row.add(make_float2(floats.x, floats.y));
        row.add(make_float2(floats.z, floats.w));
    }
};

template <typename One, typename Two, typename Four>
struct Construct {
    static constexpr unsigned kCount = kInputs;
    __device__ static void convert(unsigned i, Row row) {
        const float x = float_at(i), y = float_at(i * 7);
        const __half half = __ushort_as_half(half_bits_at(i));
        const __nv_bfloat16 bfloat = __ushort_as_bfloat16(half_bits_at(i));
        const __half2 halves(half, __float2half(3));
        const __nv_bfloat162 bfloats(__float2bfloat16(-5), bfloat);
        row.add(One(x));
        row.add(One(double_at(i)));
        row.add(One(half));
        row.add(One(bfloat));
        row.add(One(static_cast<int>(integer_at(i))));
        row.add(One(integer_at(i)));
        row.add(One(static_cast<unsigned long long>(integer_at(i))));
        row.add(Two(make_float2(x, y)));
        row.add(Two(make_double2(double_at(i), 2)));
        row.add(Two(halves));
        row.add(Two(bfloats));
        row.add(Four(make_float4(x, 1, y, 20)));
        row.add(Four(halves, __lowhigh2highlow(halves)));
    }
};

struct Functions {
    static constexpr unsigned kCount = 4 * kInputs;
    __device__ static void convert(unsigned index, Row row) {
        const unsigned i = index / 4;
        const __nv_saturation_t saturation = index % 2 == 0 ? __NV_NOSAT : __NV_SATFINITE;
        const __nv_fp8_interpretation_t format = index % 4 < 2 ? __NV_E4M3 : __NV_E5M2;
        const cudaRoundMode rounding = index % 4 < 2 ? cudaRoundZero : cudaRoundPosInf;
        const float2 floats = {float_at(i), 3};
        const double2 doubles = {5, double_at(i)};
        const unsigned bits = 0x40400000U | half_bits_at(i);
        const auto bfloats = same_bits<__nv_bfloat162_raw>(bits);
        row.add(__nv_cvt_float2_to_fp8x2(floats, saturation, format));
        row.add(__nv_cvt_double2_to_fp8x2(doubles, saturation, format));
        row.add(__nv_cvt_halfraw2_to_fp8x2(same_bits<__half2_raw>(bits), saturation, format));
        row.add(__nv_cvt_bfloat16raw2_to_fp8x2(bfloats, saturation, format));
        row.add(__nv_cvt_float2_to_e8m0x2(floats, saturation, rounding));
        row.add(__nv_cvt_double2_to_e8m0x2(doubles, saturation, rounding));
        row.add(__nv_cvt_bfloat162raw_to_e8m0x2(bfloats, saturation, rounding));
        row.add(__nv_cvt_fp8x2_to_halfraw2(static_cast<__nv_fp8x2_storage_t>(i * 3), format));
        row.add(__nv_cvt_e8m0x2_to_bf162raw(static_cast<__nv_fp8x2_storage_t>(i * 3)));
    }
};

template <typename Case>
__global__ void digest(Digest* digests) {
    Digest own[kMostColumns] = {};
    for (unsigned i = threadIdx.x; i < Case::kCount; i += kThreads) Case::convert(i, {own, i});
    for (int column = 0; column < kMostColumns; ++column) atomicAdd(&digests[column], own[column]);
}

template <typename Case>
void show_digests(const char* name, int columns) {
    const Results<Digest> digests(kMostColumns);
    digest<Case><<<1, kThreads>>>(digests.data());
    digests.show(name, columns);
}

// Ties, the greatest values, and what lies past them. The host converts these.
void show_edges() {
    const auto infinity = same_bits<float>(0x7F800000U), nan = same_bits<float>(0xFFC00000U);
    for (const float x : {-0.0F, 0x1p-17F, 0x1p-10F, 0x3p-10F, 1.0625F, 1.125F, 1.1875F, 464.0F,
                          465.0F, 61439.0F, -61440.0F, -infinity, nan}) {
        std::printf("%08X:", same_bits<unsigned>(x));
        for (const __nv_saturation_t saturation : {__NV_NOSAT, __NV_SATFINITE}) {
            std::printf(" %02X %02X %02X", __nv_cvt_float_to_fp8(x, saturation, __NV_E4M3),
                        __nv_cvt_float_to_fp8(x, saturation, __NV_E5M2),
                        __nv_cvt_float_to_e8m0(x, saturation, cudaRoundPosInf));
        }
        std::printf("\n");
    }
}

int main() {
    show_digests<Widen<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>>("from e4m3", 16);
    show_digests<Widen<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>>("from e5m2", 16);
    show_digests<Widen<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>>("from e8m0", 16);
    show_digests<Construct<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>>("to e4m3", 13);
    show_digests<Construct<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>>("to e5m2", 13);
    show_digests<Construct<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>>("to e8m0", 13);
    show_digests<Functions>("functions", 9);
    show_edges();
}
