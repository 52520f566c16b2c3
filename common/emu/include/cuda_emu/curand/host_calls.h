// cuRAND's host API.
#pragma once

#include "../../cuda_runtime.h"
#include "../library_calls.h"

CUDA_EMU_BOTH_SIDES_BEGIN
#include "distributions.h"
CUDA_EMU_BOTH_SIDES_END

#include "generator.h"

CUDA_EMU_ENTRY curandStatus_t curandGetVersion(int* version) {
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
    constexpr int kParts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
    if (static_cast<unsigned>(type) > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
    *value = kParts[type];
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandCreateGenerator(curandGenerator_t* generator,
                                                    curandRngType_t type) {
    return cuda_emu::curand::create(CUDA_EMU_INVOCATION, generator, type, false);
}

CUDA_EMU_ENTRY curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator,
                                                        curandRngType_t type) {
    return cuda_emu::curand::create(CUDA_EMU_INVOCATION, generator, type, true);
}

#define CUDA_EMU_REQUIRE_GENERATOR                                                \
    if (!cuda_emu::curand::Generators::is_usable(CUDA_EMU_INVOCATION, generator)) \
    return CURAND_STATUS_NOT_INITIALIZED

// cuRAND frees device memory here, and so waits as cudaFree does.
CUDA_EMU_ENTRY curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    CUDA_EMU_REQUIRE_GENERATOR;
    if (!generator->on_host) cudaDeviceSynchronize();
    cuda_emu::curand::Generators::destroy(generator);
    std::free(generator->lanes);
    generator->lanes = nullptr;
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    CUDA_EMU_REQUIRE_GENERATOR;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

// As in cuRAND, the offset stays where earlier calls have left it.
CUDA_EMU_ENTRY curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                                 unsigned long long seed) {
    CUDA_EMU_REQUIRE_GENERATOR;
    generator->settings.restarts |= seed != generator->settings.seed;
    generator->settings.seed = seed;
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
                                                       unsigned long long offset) {
    CUDA_EMU_REQUIRE_GENERATOR;
    generator->settings.offset = offset;
    generator->settings.restarts = true;
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
                                                         curandOrdering_t ordering) {
    CUDA_EMU_REQUIRE_GENERATOR;
    const bool is_xorwow = generator->settings.type == CURAND_RNG_PSEUDO_XORWOW;
    if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC ||
        (ordering == CURAND_ORDERING_PSEUDO_SEEDED && !is_xorwow) ||
        (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && generator->on_host))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED || ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
        CUDA_EMU_INVOCATION.note("gets the default ordering here, so the numbers are not a GPU's");
    generator->settings.restarts |= ordering != generator->settings.ordering;
    generator->settings.ordering = ordering;
    return CURAND_STATUS_SUCCESS;
}

CUDA_EMU_ENTRY curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    CUDA_EMU_REQUIRE_GENERATOR;
    generator->settings.restarts = true;
    return CURAND_STATUS_SUCCESS;
}

#undef CUDA_EMU_REQUIRE_GENERATOR

#define CUDA_EMU_GENERATE(T, kind, ...)                                                      \
    cuda_emu::curand::generate<T, cuda_emu::curand::Distribution::kind>(CUDA_EMU_INVOCATION, \
                                                                        generator, {__VA_ARGS__})

CUDA_EMU_ENTRY curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output,
                                             size_t count) {
    return CUDA_EMU_GENERATE(unsigned, bits, output, count);
}

#define CUDA_EMU_FOR_PRECISION(T, Suffix)                                                    \
    CUDA_EMU_ENTRY curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t generator, \
                                                                T* output, size_t count) {   \
        return CUDA_EMU_GENERATE(T, uniform, output, count);                                 \
    }                                                                                        \
    CUDA_EMU_ENTRY curandStatus_t curandGenerateNormal##Suffix(                              \
        curandGenerator_t generator, T* output, size_t count, T mean, T deviation) {         \
        return CUDA_EMU_GENERATE(T, normal, output, count, mean, deviation);                 \
    }                                                                                        \
    CUDA_EMU_ENTRY curandStatus_t curandGenerateLogNormal##Suffix(                           \
        curandGenerator_t generator, T* output, size_t count, T mean, T deviation) {         \
        return CUDA_EMU_GENERATE(T, log_normal, output, count, mean, deviation);             \
    }
CUDA_EMU_FOR_PRECISION(float, )
CUDA_EMU_FOR_PRECISION(double, Double)
#undef CUDA_EMU_FOR_PRECISION
#undef CUDA_EMU_GENERATE
