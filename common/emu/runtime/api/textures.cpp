// The runtime API: texture and surface objects.
#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "../base/source_lines.h"
#include "../execute/texture_errors.h"
#include "../execute/texture_filtering.h"
#include "arrays.h"
#include "call.h"
#include "transfers.h"

using namespace cuda_emu;

namespace {

void set_format(Texture& object, const cudaChannelFormatDesc& format) {
    require_format(format);
    object.kind = format.f;
    object.channel_bytes = format.x / 8;
    object.channels = static_cast<int>(texel_bytes(format)) / object.channel_bytes;
}

void look_at_array(Texture& object, const char* function, cudaArray_const_t handle) {
    const Region& array = array_of(function, handle);
    const ArrayShape& shape = array.array;
    set_format(object, shape.format);
    object.texels = array.span.begin;
    object.pitch = shape.row_bytes();
    object.slice_pitch = object.pitch * shape.rows();
    object.axes[0].size = static_cast<int>(shape.extent.width);
    object.axes[1].size = static_cast<int>(shape.rows());
    object.axes[2].size = static_cast<int>(shape.slices());

    if ((shape.flags & cudaArrayCubemap) != 0) {
        object.geometry = object.is_surface ? Geometry::flat : Geometry::cube;
    } else if ((shape.flags & cudaArrayLayered) != 0) {
        object.geometry = shape.extent.height > 0 ? Geometry::flat : Geometry::layered_lines;
    } else {
        object.geometry = shape.extent.depth > 0 ? Geometry::volume : Geometry::flat;
    }
}

// Whether the memory is long enough shows at each fetch, since a GPU accepts any length here.
void look_at_memory(Texture& texture, void* memory, const cudaChannelFormatDesc& format) {
    set_format(texture, format);
    check_end("cudaCreateTextureObject's devPtr", memory, 1, Side::device);
    // On a GPU, an allocation starts at such a multiple.
    require(find_region(memory)->span.offset_of(memory) % attribute(cudaDevAttrTextureAlignment) ==
            0);
    texture.texels = static_cast<char*>(memory);
}

void look_at_resource(Texture& texture, const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray)
        return look_at_array(texture, "cudaCreateTextureObject", resource.res.array.array);
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& [memory, format, bytes] = resource.res.linear;
        look_at_memory(texture, memory, format);
        texture.axes[0].size =
            static_cast<int>(std::min<size_t>(bytes / texel_bytes(format), INT_MAX));
        return;
    }
    require(resource.resType == cudaResourceTypePitch2D);
    const auto& [memory, format, width, height, pitch] = resource.res.pitch2D;
    look_at_memory(texture, memory, format);
    require(is_within(width, cudaDevAttrMaxTexture2DLinearWidth) &&
            is_within(height, cudaDevAttrMaxTexture2DLinearHeight) &&
            is_within(pitch, cudaDevAttrMaxTexture2DLinearPitch) &&
            pitch % attribute(cudaDevAttrTexturePitchAlignment) == 0);
    texture.geometry = Geometry::flat;
    texture.pitch = pitch;
    texture.axes[0].size = static_cast<int>(width);
    texture.axes[1].size = static_cast<int>(height);
}

// The GPU keeps the colour in the texture's own format.
std::uint32_t border_channel(const Texture& texture, float colour) {
    const bool is_signed = texture.kind == cudaChannelFormatKindSigned;
    if (texture.channel_bytes == 4) return same_bits<std::uint32_t>(colour);
    if (texture.kind == cudaChannelFormatKindFloat) {
        const double unit = power_of_two(exponent_of(colour, kHalf.least_exponent) - kHalf.digits);
        const auto cut = static_cast<float>(std::trunc(colour / unit) * unit);
        return same_bits<std::uint32_t>(std::isfinite(cut) ? std::clamp(cut, -65504.0F, 65504.0F)
                                                           : cut);
    }
    if (texture.gives_floats) {
        // It is cut to 4 more bits than the channel has, and then a tie rounds towards 0.
        const int largest = largest_integer(texture.channel_bytes, is_signed);
        const double steps = (largest + 1) * 16.0;
        const double size = is_signed ? std::fabs(colour) : colour;
        const double fraction = size > 0 ? std::trunc(std::fmin(size, 1) * steps) / steps : 0;
        return static_cast<int>(std::copysign(std::ceil(fraction * largest - 0.5), colour));
    }
    // The lowest bits of the float itself.
    const int unused_bits = 32 - 8 * texture.channel_bytes;
    const std::uint32_t raised = same_bits<std::uint32_t>(colour) << unused_bits;
    return is_signed ? static_cast<int>(raised) >> unused_bits : raised >> unused_bits;
}

void set_axes(Texture& texture) {
    Axis* axes = texture.axes;
    const int longest = std::max({axes[0].size, axes[1].size, axes[2].size});
    texture.fraction_bits = longest <= 8192 ? 21 : longest <= 65536 ? 22 : 23;
    texture.is_normalised =
        texture.sampling.normalizedCoords != 0 || texture.geometry == Geometry::cube;
    for (int i = 0; i < 3; ++i) {
        cudaTextureAddressMode mode = texture.sampling.addressMode[i];
        require(mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder);
        if (!texture.is_normalised && mode != cudaAddressModeBorder) mode = cudaAddressModeClamp;
        axes[i].mode = axes[i].size > 0 ? mode : cudaAddressModeBorder;
    }
    // Any other single row has a border above it, which a linear filter blends in.
    if (texture.geometry == Geometry::layered_lines) axes[1].mode = cudaAddressModeClamp;
}

void set_sampling(Texture& texture, const cudaTextureDesc& sampling) {
    const bool holds_floats = texture.kind == cudaChannelFormatKindFloat;
    const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat;
    const bool filters = sampling.filterMode == cudaFilterModeLinear;
    require(filters || sampling.filterMode == cudaFilterModePoint);
    texture.gives_floats = holds_floats || (normalises && texture.channel_bytes < 4);
    require(texture.gives_floats || !filters, cudaErrorInvalidFilterSetting);
    require(!normalises || (texture.gives_floats && !holds_floats), cudaErrorInvalidNormSetting);
    if ((sampling.sRGB != 0 && normalises) ||
        (sampling.seamlessCubemap != 0 && filters && texture.geometry == Geometry::cube)) {
        stop(kUnsupported,
             "the CPU emulator does not support sRGB or seamlessCubemap in a cudaTextureDesc; this "
             "program needs nvcc and a GPU (emu=0)");
    }
    texture.sampling = sampling;
    set_axes(texture);
    for (int i = 0; i < texture.channels; ++i)
        texture.border.channels[i] = border_channel(texture, sampling.borderColor[i]);
}

cudaTextureObject_t add_object(Texture object, const CallSite& site) {
    object.name = format("the %s object from %s", object.is_surface ? "surface" : "texture",
                         text_of(site).c_str());
    auto& all = singleton<Textures>().all;
    all.push_back(std::make_unique<Texture>(std::move(object)));
    return all.size();
}

Texture& object_of(const char* function, cudaTextureObject_t handle, bool needs_surface) {
    require(handle != 0);
    Texture* object = singleton<Textures>().find(handle);
    if (object == nullptr || object->destroyed || object->is_surface != needs_surface)
        refuse_mistake(function + bad_object_text(object, needs_surface));
    return *object;
}

cudaError_t destroy_object(const char* function, cudaTextureObject_t handle, bool is_surface) {
    return call([&] {
        if (handle != 0) object_of(function, handle, is_surface).destroyed = true;
        observe_device_change();
    });
}

cudaError_t get_resource(const char* function, cudaResourceDesc* resource,
                         cudaTextureObject_t handle, bool is_surface) {
    return call([&] {
        require(resource != nullptr);
        *resource = object_of(function, handle, is_surface).resource;
    });
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const void* view,
                                    CallSite site) {
    return call([&] {
        require(handle != nullptr && resource != nullptr);
        require(sampling != nullptr, cudaErrorInvalidResourceHandle);
        require(view == nullptr, cudaErrorNotSupported);
        Texture texture;
        texture.resource = *resource;
        look_at_resource(texture, *resource);
        set_sampling(texture, *sampling);
        *handle = add_object(std::move(texture), site);
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource,
                                    CallSite site) {
    return call([&] {
        require(handle != nullptr && resource != nullptr &&
                resource->resType == cudaResourceTypeArray);
        Texture surface;
        surface.is_surface = true;
        surface.resource = *resource;
        look_at_array(surface, "cudaCreateSurfaceObject", resource->res.array.array);
        *handle = add_object(std::move(surface), site);
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return destroy_object("cudaDestroyTextureObject", texture, false);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return destroy_object("cudaDestroySurfaceObject", surface, true);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
    return get_resource("cudaGetTextureObjectResourceDesc", resource, texture, false);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
    return get_resource("cudaGetSurfaceObjectResourceDesc", resource, surface, true);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                            cudaTextureObject_t texture) {
    return call([&] {
        require(sampling != nullptr);
        *sampling = object_of("cudaGetTextureObjectTextureDesc", texture, false).sampling;
    });
}
