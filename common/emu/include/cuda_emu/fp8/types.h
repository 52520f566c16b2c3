// An 8-bit float, a pair and a four. As in the toolkit, each conversion is explicit and there is no
// arithmetic. cuda_fp8.h includes this for each format, after it sets these macros:
//
//     CUDA_EMU_FORMAT           E4M3, E5M2 or E8M0
//     CUDA_EMU_TYPE(count)      a type's name, where the count is nothing, x2 or x4
//     CUDA_EMU_FROM(x)          the bits that a constructor makes of a float or a double
//     CUDA_EMU_HAS_BFLOAT162    if a pair converts to __nv_bfloat162

#define CUDA_EMU_ONE CUDA_EMU_TYPE()
#define CUDA_EMU_TWO CUDA_EMU_TYPE(x2)
#define CUDA_EMU_FOUR CUDA_EMU_TYPE(x4)
#define CUDA_EMU_AT(index) CUDA_EMU_FORMAT::to_float(static_cast<unsigned char>(__x >> 8 * index))
#define CUDA_EMU_PAIR(low, high) cuda_emu::fp8::pair(CUDA_EMU_ONE(low).__x, CUDA_EMU_ONE(high).__x)
// clang-format off
#define CUDA_EMU_EACH_INTEGER(X)                  \
    X(short) X(unsigned short) X(int) X(unsigned) \
    X(long) X(unsigned long) X(long long) X(unsigned long long)
// clang-format on

struct CUDA_EMU_ONE {
    __nv_fp8_storage_t __x;

    CUDA_EMU_ONE() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CUDA_EMU_MAKE(T, widen) \
    CUDA_EMU_INLINE explicit CUDA_EMU_ONE(T value) : __x(CUDA_EMU_FROM(widen(value))) {}
#define CUDA_EMU_INTEGER(T) CUDA_EMU_MAKE(T, cuda_emu::halves::sticky_double)
    CUDA_EMU_MAKE(float, +)
    CUDA_EMU_MAKE(double, +)
    CUDA_EMU_MAKE(__half, __half2float)
    CUDA_EMU_MAKE(__nv_bfloat16, __bfloat162float)
    CUDA_EMU_EACH_INTEGER(CUDA_EMU_INTEGER)
#undef CUDA_EMU_INTEGER
#undef CUDA_EMU_MAKE

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define CUDA_EMU_INTEGER(T) \
    CUDA_EMU_INLINE explicit operator T() const { return cuda_emu::saturated<T>(CUDA_EMU_AT(0)); }
    CUDA_EMU_INLINE explicit operator float() const { return CUDA_EMU_AT(0); }
    CUDA_EMU_INLINE explicit operator double() const { return CUDA_EMU_AT(0); }
    CUDA_EMU_INLINE explicit operator __half() const { return CUDA_EMU_AT(0); }
    CUDA_EMU_INLINE explicit operator __nv_bfloat16() const { return CUDA_EMU_AT(0); }
    CUDA_EMU_INLINE explicit operator bool() const {
        return cuda_emu::same_bits<unsigned>(CUDA_EMU_AT(0)) << 1U != 0;
    }
    CUDA_EMU_INTEGER(char)
    CUDA_EMU_INTEGER(signed char)
    CUDA_EMU_INTEGER(unsigned char)
    CUDA_EMU_EACH_INTEGER(CUDA_EMU_INTEGER)
#undef CUDA_EMU_INTEGER
#endif
#endif
};

struct CUDA_EMU_TWO {
    __nv_fp8x2_storage_t __x;

    CUDA_EMU_TWO() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CUDA_EMU_MAKE(T) \
    CUDA_EMU_INLINE explicit CUDA_EMU_TWO(T values) : __x(CUDA_EMU_PAIR(values.x, values.y)) {}
    CUDA_EMU_MAKE(float2)
    CUDA_EMU_MAKE(double2)
    CUDA_EMU_MAKE(__half2)
    CUDA_EMU_MAKE(__nv_bfloat162)
#undef CUDA_EMU_MAKE

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define CUDA_EMU_TO(T) \
    CUDA_EMU_INLINE explicit operator T() const { return {CUDA_EMU_AT(0), CUDA_EMU_AT(1)}; }
    CUDA_EMU_TO(float2)
    CUDA_EMU_TO(__half2)
#ifdef CUDA_EMU_HAS_BFLOAT162
    CUDA_EMU_TO(__nv_bfloat162)
#endif
#undef CUDA_EMU_TO
#endif
#endif
};

struct CUDA_EMU_FOUR {
    __nv_fp8x4_storage_t __x;

    CUDA_EMU_FOUR() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CUDA_EMU_MAKE(parameters, a, b, c, d)         \
    CUDA_EMU_INLINE explicit CUDA_EMU_FOUR parameters \
        : __x(CUDA_EMU_PAIR(a, b) | static_cast<unsigned>(CUDA_EMU_PAIR(c, d)) << 16U) {}
    CUDA_EMU_MAKE((float4 values), values.x, values.y, values.z, values.w)
    CUDA_EMU_MAKE((double4 values), values.x, values.y, values.z, values.w)
    CUDA_EMU_MAKE((double4_16a values), values.x, values.y, values.z, values.w)
    CUDA_EMU_MAKE((const double4_32a& values), values.x, values.y, values.z, values.w)
    CUDA_EMU_MAKE((__half2 low, __half2 high), low.x, low.y, high.x, high.y)
    CUDA_EMU_MAKE((__nv_bfloat162 low, __nv_bfloat162 high), low.x, low.y, high.x, high.y)
#undef CUDA_EMU_MAKE

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
    CUDA_EMU_INLINE explicit operator float4() const {
        return {CUDA_EMU_AT(0), CUDA_EMU_AT(1), CUDA_EMU_AT(2), CUDA_EMU_AT(3)};
    }
#endif
#endif
};

#ifdef __CUDACC__
template <>
inline constexpr bool cuda_emu::kIsNumber<CUDA_EMU_ONE> = true;
template <>
inline constexpr bool cuda_emu::kIsNumber<CUDA_EMU_TWO> = true;
template <>
inline constexpr bool cuda_emu::kIsNumber<CUDA_EMU_FOUR> = true;
#endif

#undef CUDA_EMU_EACH_INTEGER
#undef CUDA_EMU_PAIR
#undef CUDA_EMU_AT
#undef CUDA_EMU_FOUR
#undef CUDA_EMU_TWO
#undef CUDA_EMU_ONE
#undef CUDA_EMU_FROM
#undef CUDA_EMU_TYPE
#undef CUDA_EMU_FORMAT
