// A kernel's use of textures and surfaces. The tools hear of each texel as of a plain load or
// store.
#include <cstdint>
#include <cstring>

#include "../base/singleton.h"
#include "texture_errors.h"
#include "texture_filtering.h"
#include "word_accesses.h"

namespace cuda_emu {
namespace {

// The object, or null if the call is one for another geometry. A GPU then gives zeros.
const Texture* begin_use(const TextureCall& call, cudaTextureObject_t handle, bool needs_surface,
                         Geometry geometry) {
    const Texture* object = singleton<Textures>().find(handle);
    if (call.worker == nullptr || object == nullptr || object->destroyed ||
        object->is_surface != needs_surface)
        fail_on_object(call, object, needs_surface);
    call.worker->texel_code = call.code;
    if (object->geometry == geometry) return object;
    report_geometry(call, *object);
    return nullptr;
}

const Texture* begin_fetch(const TextureCall& call, cudaTextureObject_t handle, Fetch fetch) {
    const Texture* texture = begin_use(call, handle, false, fetch.geometry);
    if (texture != nullptr &&
        (fetch.is_float != texture->gives_floats || fetch.channel_bytes < texture->channel_bytes ||
         fetch.channels > texture->channels))
        report_type(call, *texture, fetch);
    return texture;
}

void announce_read(const char* address, int bytes, const void* code) {
    switch (bytes) {
        case 1: return on_word<1, AccessKind::read>(address, code);
        case 2: return on_word<2, AccessKind::read>(address, code);
        case 4: return on_word<4, AccessKind::read>(address, code);
        case 8: return on_word<8, AccessKind::read>(address, code);
        default: return on_word<16, AccessKind::read>(address, code);
    }
}

CUDA_EMU_INLINE char* address_in(const Texture& object, std::size_t byte, int y, int z) {
    return object.texels + z * object.slice_pitch + y * object.pitch + byte;
}

template <typename T>
CUDA_EMU_INLINE T load(const char* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

void read_texel(Texel& texel, const Texture& texture, int x, int y, int z, const void* code) {
    if (x == kInBorder || y == kInBorder || z == kInBorder) {
        texel = texture.border;
        return;
    }
    const int bytes = texture.channels * texture.channel_bytes;
    const char* address = address_in(texture, static_cast<std::size_t>(x) * bytes, y, z);
    announce_read(address, bytes, code);
    const bool is_signed = texture.kind == cudaChannelFormatKindSigned;
    for (int i = 0; i < texture.channels; ++i, address += texture.channel_bytes) {
        std::uint32_t& channel = texel.channels[i];
        if (texture.channel_bytes == 4) {
            channel = load<std::uint32_t>(address);
        } else if (texture.channel_bytes == 1) {
            channel = is_signed ? load<std::int8_t>(address) : load<std::uint8_t>(address);
        } else if (texture.kind == cudaChannelFormatKindFloat) {
            channel = same_bits<std::uint32_t>(float_of_half(load<std::uint16_t>(address)));
        } else {
            channel = is_signed ? load<std::int16_t>(address) : load<std::uint16_t>(address);
        }
    }
}

Texel nearest(const Texture& texture, int x, int y, int z, const void* code) {
    Texel texel{};
    read_texel(texel, texture, x, y, z, code);
    if (texture.sampling.readMode != cudaReadModeNormalizedFloat) return texel;
    for (int i = 0; i < texture.channels; ++i) {
        texel.channels[i] = same_bits<std::uint32_t>(
            normalised(static_cast<int>(texel.channels[i]), texture.channel_bytes,
                       texture.kind == cudaChannelFormatKindSigned));
    }
    return texel;
}

// A texel with no weight is not read, so it may be uninitialized, or another thread's to write.
Texel blend(const Texture& texture, const Neighbours& x, const Neighbours& y, const Neighbours& z,
            const void* code) {
    Square squares[2];
    const int count = z.weight > 0 ? 2 : 1;
    for (int slice = 0; slice < count; ++slice) {
        Square& square = squares[slice];
        share_out(square, slice == 0 ? kWholeWeight - z.weight : z.weight, x.weight, y.weight);
        for (int i = 0; i < 4; ++i) {
            if (square.weights[i] == 0) continue;
            read_texel(square.texels[i], texture, x.indices[i % 2], y.indices[i / 2],
                       z.indices[slice], code);
        }
    }
    Texel texel{};
    for (int i = 0; i < texture.channels; ++i) {
        texel.channels[i] = same_bits<std::uint32_t>(
            texture.kind == cudaChannelFormatKindFloat
                ? blend_floats(squares, count, i, texture.channel_bytes == 4 ? kSingle : kHalf)
                : blend_integers(squares, count, i, texture.channel_bytes,
                                 texture.kind == cudaChannelFormatKindSigned));
    }
    return texel;
}

// Returns the face that a direction points at, and sets the place on it, from 0 to 1.
int project_on_cube(float x, float y, float z, double* place) {
    const float lengths[3] = {__builtin_fabsf(x), __builtin_fabsf(y), __builtin_fabsf(z)};
    int axis = lengths[1] >= lengths[0] ? 1 : 0;
    if (lengths[2] >= lengths[axis]) axis = 2;
    const float along = axis == 0 ? x : axis == 1 ? y : z;
    const float sign = along < 0 ? -1 : 1;
    const float across = axis == 0 ? -z * sign : axis == 1 ? x : x * sign;
    const float down = axis == 1 ? z * sign : -y;
    const float scale = lengths[axis] > 0 ? 0.5F / lengths[axis] : 0;
    place[0] = static_cast<double>(across * scale) + 0.5;
    place[1] = static_cast<double>(down * scale) + 0.5;
    return 2 * axis + (along < 0 ? 1 : 0);
}

// A negative layer counts as one that is too large.
int clamp_layer(int layer, int count) { return layer < 0 || layer >= count ? count - 1 : layer; }

// An integer that is too wide for the result loses its upper bits.
void give(void* result, const Texel& texel, Fetch fetch) {
    for (int i = 0; i < fetch.channels; ++i) {
        if (fetch.channel_bytes == 4) {
            std::memcpy(static_cast<std::uint32_t*>(result) + i, &texel.channels[i], 4);
        } else if (fetch.channel_bytes == 2) {
            static_cast<std::uint16_t*>(result)[i] = static_cast<std::uint16_t>(texel.channels[i]);
        } else {
            static_cast<std::uint8_t*>(result)[i] = static_cast<std::uint8_t>(texel.channels[i]);
        }
    }
}

// Null for a place that is outside, and stays so.
char* find_on_surface(const TextureCall& call, const Texture& surface, int bytes, int x, int y,
                      int z, cudaSurfaceBoundaryMode mode) {
    if ((x & (bytes - 1)) != 0) fail_on_surface(call, surface, bytes, x, y, z);
    const int size_bits = __builtin_ctz(bytes);
    const int sizes[3] = {static_cast<int>(surface.pitch >> size_bits), surface.axes[1].size,
                          surface.axes[2].size};
    int place[3] = {x >> size_bits, y, z};
    for (int i = 0; i < 3; ++i) {
        if (place[i] >= 0 && place[i] < sizes[i]) continue;
        if (mode == cudaBoundaryModeTrap) fail_on_surface(call, surface, bytes, x, y, z);
        if (mode != cudaBoundaryModeClamp || sizes[i] == 0) return nullptr;
        const bool is_layer = i == 2 && surface.geometry != Geometry::volume;
        place[i] = place[i] < 0 && !is_layer ? 0 : sizes[i] - 1;
    }
    return address_in(surface, place[0] * bytes, place[1], place[2]);
}

}  // namespace

void fetch_element(void* result, const char* function, cudaTextureObject_t handle, Fetch fetch,
                   int index) {
    const TextureCall call = {running_worker, function, __builtin_return_address(0)};
    const Texture* texture = begin_fetch(call, handle, fetch);
    const bool is_inside = texture != nullptr && index >= 0 && index < texture->axes[0].size;
    give(result, is_inside ? nearest(*texture, index, 0, 0, call.code) : Texel{}, fetch);
}

void sample(void* result, const char* function, cudaTextureObject_t handle, Fetch fetch, float x,
            float y, float z, int layer) {
    const TextureCall call = {running_worker, function, __builtin_return_address(0)};
    const Texture* texture = begin_fetch(call, handle, fetch);
    if (texture == nullptr) return give(result, {}, fetch);
    const Axis* axes = texture->axes;
    const bool is_cube = fetch.geometry == Geometry::cube;
    double coordinates[3] = {x, y, z};
    const int slice =
        is_cube ? 6 * clamp_layer(layer, axes[2].size / 6) + project_on_cube(x, y, z, coordinates)
                : clamp_layer(layer, axes[2].size);

    const bool filters = texture->sampling.filterMode == cudaFilterModeLinear;
    Neighbours around[3] = {{}, {}, {{slice}, 0}};
    for (int i = 0; i < (fetch.geometry == Geometry::volume ? 3 : 2); ++i) {
        const std::int64_t position = position_on(*texture, axes[i], coordinates[i]);
        around[i] = filters ? neighbours_on(axes[i], position)
                            : Neighbours{{index_on(axes[i], static_cast<int>(position >> 9))}, 0};
    }
    give(result,
         filters ? blend(*texture, around[0], around[1], around[2], call.code)
                 : nearest(*texture, around[0].indices[0], around[1].indices[0],
                           around[2].indices[0], call.code),
         fetch);
}

void gather(void* result, const char* function, cudaTextureObject_t handle, Fetch fetch, float x,
            float y, int channel) {
    const TextureCall call = {running_worker, function, __builtin_return_address(0)};
    const Texture* texture =
        begin_fetch(call, handle, {fetch.geometry, fetch.is_float, 1, fetch.channel_bytes});
    if (texture == nullptr) return give(result, {}, fetch);
    const Axis* axes = texture->axes;
    const Neighbours columns = neighbours_on(axes[0], position_on(*texture, axes[0], x));
    const Neighbours rows = neighbours_on(axes[1], position_on(*texture, axes[1], y));
    Texel corners;
    for (int i = 0; i < 4; ++i) {  // around the square, from the start of its second row
        Texel texel{};
        read_texel(texel, *texture, columns.indices[i == 1 || i == 2 ? 1 : 0],
                   rows.indices[i < 2 ? 1 : 0], 0, call.code);
        std::uint32_t& corner = corners.channels[i];
        corner = texel.channels[channel >= 0 && channel < 4 ? channel : 0];
        if (texture->sampling.readMode != cudaReadModeNormalizedFloat) continue;
        corner = same_bits<std::uint32_t>(
            normalised_sum(static_cast<int>(corner) * kWholeWeight, texture->channel_bytes,
                           texture->kind == cudaChannelFormatKindSigned));
    }
    give(result, corners, fetch);
}

void use_surface(void* value, int bytes, AccessKind kind, const char* function,
                 cudaSurfaceObject_t handle, Geometry geometry, int x, int y, int z,
                 cudaSurfaceBoundaryMode mode) {
    const TextureCall call = {running_worker, function, __builtin_return_address(0)};
    const Texture* surface = begin_use(call, handle, true, geometry);
    char* address = surface ? find_on_surface(call, *surface, bytes, x, y, z, mode) : nullptr;
    if (address == nullptr) {
        std::memset(value, 0, bytes);
    } else if (kind == AccessKind::read) {
        announce_read(address, bytes, call.code);
        std::memcpy(value, address, bytes);
    } else {
        on_access_by(call.code, address, bytes, kind);
        std::memcpy(address, value, bytes);
    }
}

}  // namespace cuda_emu
