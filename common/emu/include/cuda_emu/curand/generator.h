// A generator of the host API. Like cuRAND's, it has thousands of lanes, each at a subsequence of
// its own, which take turns to give a few numbers. Their order decides the output.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "distributions.h"
#include "types.h"

namespace cuda_emu::curand {

// What the program has asked for so far. Work in a stream has a copy, as of its call.
struct Settings {
    curandRngType type = CURAND_RNG_PSEUDO_XORWOW;
    curandOrdering ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
    unsigned long long seed = 0;
    unsigned long long offset = 0;  // Philox counts numbers, and the others count turns
    bool restarts = true;           // the lanes do not yet follow from the fields above
};

}  // namespace cuda_emu::curand

struct curandGenerator_st {
    static constexpr const char* kLibrary = "cuRAND";

    cuda_emu::curand::Settings settings;
    cudaStream_t stream = nullptr;
    bool on_host = false;
    void* lanes = nullptr;  // the generator's states; null once it is destroyed
};

namespace cuda_emu::curand {

using Generators = Handles<curandGenerator_st>;

enum class Distribution : unsigned char { bits, uniform, normal, log_normal };

template <typename T, Distribution Kind>
struct Request {
    static constexpr bool kInPairs =
        Kind == Distribution::normal || Kind == Distribution::log_normal;

    T* output;
    std::size_t count;
    T mean = 0;
    T deviation = 1;

    // Gives one number, or a pair.
    template <typename State>
    CUDA_EMU_INLINE void draw(State* state, T* to) const {
        if constexpr (Kind == Distribution::bits) {
            *to = next(state);
        } else if constexpr (Kind == Distribution::uniform) {
            *to = uniform<T>(state);
        } else if constexpr (Kind == Distribution::normal) {
            const Pair<T> pair = normal_pair<T>(state);
            to[0] = mean + deviation * pair.x;
            to[1] = mean + deviation * pair.y;
        } else {
            const Pair<T> pair = log_normal_pair(state, mean, deviation);
            to[0] = pair.x;
            to[1] = pair.y;
        }
    }
};

inline std::size_t lane_count(const Settings& settings) {
    if (settings.type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return 65536;
    const bool is_wide = settings.type == CURAND_RNG_PSEUDO_MRG32K3A &&
                         settings.ordering != CURAND_ORDERING_PSEUDO_LEGACY;
    return is_wide ? 81920 : 4096;
}

// Calls the visitor with a pointer to the lanes, of their own type.
template <typename Visitor>
void visit_lanes(curandRngType type, void* lanes, const Visitor& visitor) {
    if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        visitor(static_cast<curandStatePhilox4_32_10*>(lanes));
    } else if (type == CURAND_RNG_PSEUDO_MRG32K3A) {
        visitor(static_cast<curandStateMRG32k3a*>(lanes));
    } else {
        visitor(static_cast<curandStateXORWOW*>(lanes));
    }
}

template <typename State>
inline constexpr unsigned kOffsetOfTurn =
    std::is_same<State, curandStatePhilox4_32_10>::value ? 4 : 1;

template <typename State>
CUDA_EMU_UNHOOKED void restart(State* lanes, const Settings& settings) {
    const std::size_t count = lane_count(settings);
    const unsigned long long turns = settings.offset / kOffsetOfTurn<State>;
    State state;
    start(&state, settings.seed, 0, turns / count * kOffsetOfTurn<State>);
    for (std::size_t lane = 0; lane < count; ++lane) {
        lanes[lane] = state;
        if (lane < turns % count) skip(&lanes[lane], kOffsetOfTurn<State>);
        skip_subsequences(&state, 1);
    }
}

// A lane moves on only when all the numbers of its turn are taken, since a call may end within one.
template <typename State, typename T, Distribution Kind>
CUDA_EMU_UNHOOKED void fill(State* lanes, const Settings& settings, Request<T, Kind> request) {
    constexpr unsigned kInDraw = Request<T, Kind>::kInPairs ? 2 : 1;
    constexpr unsigned kInTurn = kOffsetOfTurn<State> > kInDraw ? kOffsetOfTurn<State> : kInDraw;
    if (settings.restarts) restart(lanes, settings);
    const std::size_t count = lane_count(settings);
    std::size_t lane = settings.offset / kOffsetOfTurn<State> % count;
    unsigned taken = settings.offset % kOffsetOfTurn<State>;
    for (std::size_t done = 0; done < request.count; taken = 0) {
        State state = lanes[lane];
        T numbers[kInTurn];
        for (unsigned i = 0; i < kInTurn; i += kInDraw) request.draw(&state, numbers + i);
        while (taken < kInTurn && done < request.count) request.output[done++] = numbers[taken++];
        if (taken == kInTurn) lanes[lane] = state;
        if (++lane == count) lane = 0;
    }
}

inline curandStatus_t create(const Invocation& call, curandGenerator_t* generator,
                             curandRngType type, bool on_host) {
    if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
    if (type != CURAND_RNG_PSEUDO_XORWOW && type != CURAND_RNG_PSEUDO_MRG32K3A &&
        type != CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        call.report(
            "asks for a generator that the CPU emulator does not support: use "
            "CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A or "
            "CURAND_RNG_PSEUDO_PHILOX4_32_10, or else nvcc and a GPU (emu=0)");
        return CURAND_STATUS_TYPE_ERROR;
    }
    if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
    Settings settings;
    settings.type = type;
    void* lanes = nullptr;
    visit_lanes(type, nullptr,
                [&](auto* typed) { lanes = std::malloc(lane_count(settings) * sizeof *typed); });
    if (lanes == nullptr) return CURAND_STATUS_ALLOCATION_FAILED;
    *generator = Generators::create();
    **generator = {settings, nullptr, on_host, lanes};
    return CURAND_STATUS_SUCCESS;
}

template <typename T, Distribution Kind>
curandStatus_t generate(const Invocation& call, curandGenerator_t generator,
                        const Request<T, Kind>& request) {
    if (!Generators::is_usable(call, generator)) return CURAND_STATUS_NOT_INITIALIZED;
    const Settings settings = generator->settings;
    const bool counts_pairs = request.kInPairs && settings.type != CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (counts_pairs && request.count % 2 != 0) {
        call.note("gives nothing: it makes numbers in pairs, and was asked for an odd count");
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    }
    if (request.count == 0) return CURAND_STATUS_SUCCESS;

    const auto fill_output = [=] {
        visit_lanes(settings.type, generator->lanes,
                    [&](auto* lanes) { fill(lanes, settings, request); });
    };
    if (generator->on_host) {
        if (request.output == nullptr || is_device_memory(request.output)) {
            call.report(
                "needs host memory as its argument outputPtr, since the generator is from "
                "curandCreateGeneratorHost");
            return CURAND_STATUS_LAUNCH_FAILURE;
        }
        // This has a hook, so the checks hear that the host writes there.
        std::memset(request.output, 0, request.count * sizeof(T));
        fill_output();
    } else {
        const cudaError_t status = call.enqueue(generator->stream, [=] {
            if (generator->lanes == nullptr) {
                call.report("runs in a graph after its generator was destroyed");
            } else if (use({"outputPtr", request.output, Flow::output, sizeof(T), request.count})) {
                fill_output();
            }
        });
        if (status != cudaSuccess) return CURAND_STATUS_LAUNCH_FAILURE;
    }
    generator->settings.offset += counts_pairs ? request.count / 2 : request.count;
    generator->settings.restarts = false;
    return CURAND_STATUS_SUCCESS;
}

}  // namespace cuda_emu::curand
