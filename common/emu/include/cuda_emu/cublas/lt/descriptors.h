// The life of a descriptor of any of the three kinds. As in cuBLASLt, an attribute takes any value
// of the right size, and only a product checks what it means.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "../call.h"
#include "types.h"

namespace cuda_emu::cublas::lt {

using Layout = cublasLtMatrixLayoutOpaque_t;
using Operation = cublasLtMatmulDescOpaque_t;
using Preference = cublasLtMatmulPreferenceOpaque_t;

struct Attribute {
    const char* name;
    int number;
    std::size_t bytes;
    std::int64_t first_value;
};

// The states are numbers that other memory is not likely to hold.
template <typename Descriptor>
struct Kind;
#define CUDA_EMU_ROW(name, number, bytes, first) {#name, number, bytes, first},
#define CUDA_EMU_KIND(Descriptor, TABLE, number)                             \
    template <>                                                              \
    struct Kind<Descriptor> {                                                \
        static constexpr Attribute kAttributes[] = {TABLE(CUDA_EMU_ROW)};    \
        static constexpr std::uint64_t kAlive = 0xC0B1A5170A11FE00 + number; \
    };
CUDA_EMU_KIND(Layout, CUDA_EMU_LT_LAYOUT, 1)
CUDA_EMU_KIND(Operation, CUDA_EMU_LT_MATMUL, 2)
CUDA_EMU_KIND(Preference, CUDA_EMU_LT_PREFERENCE, 3)
#undef CUDA_EMU_KIND
#undef CUDA_EMU_ROW
inline constexpr std::uint64_t kDestroyed = 0xC0B1A5170DEAD000;

// The values are those of its first attributes, in the order of their numbers.
template <typename Descriptor>
Descriptor described(std::initializer_list<std::int64_t> values) {
    Descriptor descriptor = {Kind<Descriptor>::kAlive, {}};
    for (const Attribute& attribute : Kind<Descriptor>::kAttributes)
        descriptor.values[attribute.number] = attribute.first_value;
    std::int64_t* next = descriptor.values;
    for (const std::int64_t value : values) *next++ = value;
    return descriptor;
}

template <typename Descriptor>
cublasStatus_t initialize(Descriptor* descriptor, std::initializer_list<std::int64_t> values) {
    if (descriptor == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *descriptor = described<Descriptor>(values);
    return CUBLAS_STATUS_SUCCESS;
}

template <typename Descriptor>
cublasStatus_t create(Descriptor** descriptor, std::initializer_list<std::int64_t> values) {
    if (descriptor == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
    *descriptor = new Descriptor(described<Descriptor>(values));
    return CUBLAS_STATUS_SUCCESS;
}

template <typename Descriptor>
void require_alive(Call& call, const char* argument, const Descriptor* descriptor) {
    call.require(descriptor != nullptr, argument, "is a null pointer");
    if (call.is_refused() || descriptor->state == Kind<Descriptor>::kAlive) return;
    call.fail(Text("was given a descriptor that was %s as its argument %s",
                   descriptor->state == kDestroyed ? "destroyed" : "never created", argument)
                  .letters);
}

// Programs make descriptors anew for each product, so they must be freed, unlike handles. The
// latest ones are kept, so that a use of one is recognized.
template <typename Descriptor>
cublasStatus_t destroy(Call call, const char* argument, Descriptor* descriptor) {
    constexpr unsigned kKept = 4096;
    static Descriptor* kept[kKept];
    static unsigned count;
    if (descriptor == nullptr) return CUBLAS_STATUS_SUCCESS;
    require_alive(call, argument, descriptor);
    if (call.is_refused()) return call.status();
    descriptor->state = kDestroyed;
    Descriptor*& oldest = kept[__atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST) % kKept];
    delete __atomic_exchange_n(&oldest, descriptor, __ATOMIC_SEQ_CST);
    return CUBLAS_STATUS_SUCCESS;
}

// Null if the call is refused.
template <typename Descriptor>
const Attribute* find_attribute(Call& call, const char* argument, const Descriptor* descriptor,
                                int number) {
    require_alive(call, argument, descriptor);
    for (const Attribute& attribute : Kind<Descriptor>::kAttributes)
        if (attribute.number == number && !call.is_refused()) return &attribute;
    call.require(false, "attr", "is unknown");
    return nullptr;
}

inline void require_buffer(Call& call, const Attribute& attribute, const void* buffer,
                           std::size_t bytes) {
    call.require(buffer != nullptr, "buf", "is a null pointer");
    if (bytes != attribute.bytes) {
        call.require(
            false, "sizeInBytes",
            Text("is %zu, and must be %zu for %s", bytes, attribute.bytes, attribute.name).letters);
    }
    if (call.is_refused() || !is_device_memory(buffer)) return;
    call.fail(
        "was given device memory as its argument buf: pass the address of a host variable, "
        "also where that variable is a pointer");
}

template <typename Descriptor>
cublasStatus_t set_attribute(Call call, const char* argument, Descriptor* descriptor, int number,
                             const void* buffer, std::size_t bytes) {
    const Attribute* attribute = find_attribute(call, argument, descriptor, number);
    if (attribute != nullptr) require_buffer(call, *attribute, buffer, bytes);
    if (call.is_refused()) return call.status();
    // Every processor that CUDA runs on has the low bytes first.
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, buffer, bytes);
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytes - 1);
    descriptor->values[number] = static_cast<std::int64_t>((bits ^ sign) - sign);
    return CUBLAS_STATUS_SUCCESS;
}

// A size of 0 asks for the attribute's size.
template <typename Descriptor>
cublasStatus_t get_attribute(Call call, const char* argument, const Descriptor* descriptor,
                             int number, void* buffer, std::size_t bytes, std::size_t* written) {
    const Attribute* attribute = find_attribute(call, argument, descriptor, number);
    if (attribute == nullptr) return call.status();
    if (bytes != 0 || written == nullptr) require_buffer(call, *attribute, buffer, bytes);
    if (call.is_refused()) return call.status();
    if (bytes != 0) __builtin_memcpy(buffer, &descriptor->values[number], bytes);
    if (written != nullptr) *written = attribute->bytes;
    return CUBLAS_STATUS_SUCCESS;
}

}  // namespace cuda_emu::cublas::lt
