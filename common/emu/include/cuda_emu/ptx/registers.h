// PTX's types and modifiers. A register holds bits, and each instruction reads them as
// the type that it names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../casts.h"
#include "../halves/formats.h"
#include "runtime.h"

namespace cuda_emu::ptx {

template <std::size_t Bytes>
using Bits = typename std::conditional<
    Bytes <= 2, typename std::conditional<Bytes == 1, unsigned char, unsigned short>::type,
    typename std::conditional<
        Bytes == 4, unsigned,
        typename std::conditional<Bytes == 8, unsigned long long, __uint128_t>::type>::type>::type;

// For the operands in braces, and for an instruction with two results.
template <typename T, int Count>
struct Vector {
    T x[Count];
};

// It does without cuda_fp16.h, whose names a program may use for other things.
template <typename HalfFormat>
struct Half {
    using Format = HalfFormat;
    unsigned short __x;
};

// NOLINTBEGIN(readability-identifier-naming): PTX's own names
using pred = bool;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long long;
using u8 = Bits<1>;
using u16 = Bits<2>;
using u32 = Bits<4>;
using u64 = Bits<8>;
using b8 = u8;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using b128 = Bits<16>;
using f16 = Half<halves::Fp16>;
using bf16 = Half<halves::Bf16>;
using f16x2 = Vector<f16, 2>;
using bf16x2 = Vector<bf16, 2>;
using f32 = float;
using f64 = double;
// NOLINTEND(readability-identifier-naming)

template <typename T>
inline constexpr bool kIsInteger = std::is_integral<T>::value || std::is_same<T, b128>::value;
template <typename T>
inline constexpr bool kIsVector = false;
template <typename T, int Count>
inline constexpr bool kIsVector<Vector<T, Count>> = true;
template <typename T>
inline constexpr unsigned kBitsOf = 8 * sizeof(T);

// An instruction's modifiers, as their letters with a space after each: "rn sat ".
template <char... Letters>
struct Modifiers {
    // Whether it has any word of the list.
    static constexpr bool has(const char* list) {
        for (const char* wanted = list; *wanted != 0; wanted = after_word(wanted)) {
            for (const char* own = kText; *own != 0; own = after_word(own)) {
                if (is_same_word(own, wanted)) return true;
            }
        }
        return false;
    }

  private:
    static constexpr char kText[] = {Letters..., 0};

    static constexpr const char* after_word(const char* word) {
        while (*word != 0 && *word != ' ') ++word;
        return *word == 0 ? word : word + 1;
    }
    static constexpr bool is_same_word(const char* own, const char* wanted) {
        while (*own != ' ' && *own == *wanted) ++own, ++wanted;
        return *own == ' ' && (*wanted == ' ' || *wanted == 0);
    }
};

template <typename T>
CUDA_EMU_INLINE auto bits_of(T value) {
    if constexpr (kIsInteger<T>) {
        return value;
    } else if constexpr (std::is_enum<T>::value) {
        return static_cast<typename std::underlying_type<T>::type>(value);
    } else {
        return same_bits<Bits<sizeof(T)>>(value);
    }
}

// A register or a literal, as an instruction of type T sees it.
template <typename T, typename Given>
CUDA_EMU_INLINE T as(Given given) {
    if constexpr (std::is_floating_point<T>::value && std::is_floating_point<Given>::value) {
        return static_cast<T>(given);
    } else if constexpr (kIsInteger<T>) {
        return static_cast<T>(bits_of(given));
    } else {
        return same_bits<T>(static_cast<Bits<sizeof(T)>>(bits_of(given)));
    }
}

// A signed value fills a wider register with its sign.
template <typename Register, typename T>
CUDA_EMU_INLINE void set(Register& destination, T value) {
    destination = as<typename std::remove_cv<Register>::type>(value);
}

// From an asm statement's operand to its register.
template <typename Register, typename T>
CUDA_EMU_INLINE Register input(T value) {
    if constexpr (std::is_floating_point<Register>::value) {
        return static_cast<Register>(value);
    } else {
        return as<Register>(value);
    }
}

// For `mov.b64 d, {low, high}` and its opposite.
template <typename T, typename... Parts>
CUDA_EMU_INLINE T packed(Parts... parts) {
    using Part = Bits<sizeof(T) / sizeof...(Parts)>;
    return same_bits<T>(Vector<Part, sizeof...(Parts)>{{as<Part>(parts)...}});
}
template <int Count, typename T>
CUDA_EMU_INLINE auto unpacked(T whole) {
    return same_bits<Vector<Bits<sizeof(T) / Count>, Count>>(whole);
}

template <typename T>
CUDA_EMU_INLINE T same(T value) {
    return value;
}
template <typename T>
CUDA_EMU_INLINE T select(T if_true, T if_false, bool choice) {
    return choice ? if_true : if_false;
}

// For a hint, which changes no result.
template <typename... Operands>
CUDA_EMU_INLINE u64 nothing(Operands... /*operands*/) {
    return 0;
}

}  // namespace cuda_emu::ptx
