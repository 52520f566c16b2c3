// The runtime API: copies and memsets. Each is some rows of bytes; most have one row.
#include <cstdint>
#include <cstring>
#include <string>

#include "machine.h"
#include "memory.h"
#include "messages.h"

using namespace cuda_emu;

namespace {

enum class Side : std::uint8_t { host, device, either };

struct Rows {
    size_t width;
    size_t height;

    bool empty() const { return width == 0 || height == 0; }

    // From the first byte to the last.
    size_t reach(size_t pitch) const {
        size_t bytes = 0;
        const bool overflows = __builtin_mul_overflow(pitch, height - 1, &bytes) ||
                               __builtin_add_overflow(bytes, width, &bytes);
        return overflows ? SIZE_MAX : bytes;
    }
};

// Checks one end of a transfer and opens it. `role` is such as "cudaMemcpy's source".
void prepare(const std::string& role, const void* pointer, size_t bytes, Side side) {
    require(pointer != nullptr);
    Region* region = find_region(pointer);
    if (region == nullptr) {
        if (side != Side::device) return;
        refuse_mistake(role +
                       " should be device memory, but is ordinary host memory: check the direction "
                       "and the order of the pointers");
    }
    const std::string place = place_text(pointer, region->span, region->name);
    if (region->freed)
        refuse_mistake("use after free: " + role + " is " + region->name + ", which was freed");
    if (region->is_variable && !region->host_may_touch() && !region->address_known) {
        refuse_mistake(role + " is the host's address of " + region->name +
                       ": use cudaMemcpyToSymbol or cudaMemcpyFromSymbol");
    }
    if (side == Side::host && !region->host_may_touch()) {
        refuse_mistake(role + " should be host memory, but is " + region->name +
                       ": check the direction and the order of the pointers");
    }
    if (!region->span.holds(pointer, bytes)) {
        refuse_mistake(role + format(" is too small for %zu bytes: it starts ", bytes) + place);
    }
    open(*region);
}

Side source_side(cudaMemcpyKind kind) {
    if (kind == cudaMemcpyDefault) return Side::either;
    return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice ? Side::device
                                                                              : Side::host;
}

Side destination_side(cudaMemcpyKind kind) {
    if (kind == cudaMemcpyDefault) return Side::either;
    return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice ? Side::device
                                                                              : Side::host;
}

void copy(const std::string& function, void* to, size_t to_pitch, const void* from,
          size_t from_pitch, Rows rows, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    if (rows.empty()) return;
    require(rows.height == 1 || (rows.width <= to_pitch && rows.width <= from_pitch),
            cudaErrorInvalidPitchValue);
    prepare(function + "'s destination", to, rows.reach(to_pitch), destination_side(kind));
    prepare(function + "'s source", from, rows.reach(from_pitch), source_side(kind));
    for (size_t row = 0; row < rows.height; ++row) {
        std::memmove(static_cast<char*>(to) + row * to_pitch,
                     static_cast<const char*>(from) + row * from_pitch, rows.width);
    }
}

cudaError_t fill(const std::string& function, void* to, size_t pitch, int value, Rows rows,
                 cudaStream_t stream) {
    return call([&] {
        require_stream(stream);
        if (rows.empty()) return;
        require(rows.height == 1 || rows.width <= pitch);
        prepare(function + "'s destination", to, rows.reach(pitch), Side::device);
        for (size_t row = 0; row < rows.height; ++row)
            std::memset(static_cast<char*>(to) + row * pitch, value, rows.width);
    });
}

Region& find_symbol(const std::string& function, const void* symbol) {
    Region* variable = find_region(symbol);
    if (variable == nullptr || !variable->is_variable || variable->span.begin != symbol) {
        refuse_mistake(function +
                           " needs a __device__, __constant__ or __managed__ variable itself: not "
                           "its address, nor its name in quotes",
                       cudaErrorInvalidSymbol);
    }
    return *variable;
}

// Opens the variable, and returns the address at `offset` in it.
char* open_symbol(const std::string& function, const void* symbol, size_t bytes, size_t offset) {
    Region& variable = find_symbol(function, symbol);
    if (offset > variable.span.bytes || bytes > variable.span.bytes - offset) {
        refuse_mistake(format("%s of %zu bytes at offset %zu is too long for %s (%zu bytes)",
                              function.c_str(), bytes, offset, variable.name.c_str(),
                              variable.span.bytes));
    }
    open(variable);
    return variable.span.begin + offset;
}

// A blocking copy waits for the kernels before it.
template <typename Work>
cudaError_t blocking(const Work& work) {
    return call([&] {
        synchronise();
        work();
    });
}

template <typename Work>
cudaError_t in_stream(cudaStream_t stream, const Work& work) {
    return call([&] {
        require_stream(stream);
        work();
    });
}

void copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind) {
    require(destination_side(kind) != Side::host, cudaErrorInvalidMemcpyDirection);
    char* to = open_symbol("cudaMemcpyToSymbol", symbol, bytes, offset);
    if (const Region& variable = find_symbol("cudaMemcpyToSymbol", symbol); variable.read_only) {
        refuse_mistake("cudaMemcpyToSymbol cannot change " + variable.name + ", which is const");
    }
    prepare("cudaMemcpyToSymbol's source", from, bytes, source_side(kind));
    std::memmove(to, from, bytes);
}

void copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset,
                      cudaMemcpyKind kind) {
    require(source_side(kind) != Side::host, cudaErrorInvalidMemcpyDirection);
    const char* from = open_symbol("cudaMemcpyFromSymbol", symbol, bytes, offset);
    prepare("cudaMemcpyFromSymbol's destination", to, bytes, destination_side(kind));
    std::memmove(to, from, bytes);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return blocking([&] { copy("cudaMemcpy", to, 0, from, 0, {bytes, 1}, kind); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return in_stream(stream, [&] { copy("cudaMemcpyAsync", to, 0, from, 0, {bytes, 1}, kind); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return blocking(
        [&] { copy("cudaMemcpy2D", to, to_pitch, from, from_pitch, {width, height}, kind); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return in_stream(stream, [&] {
        copy("cudaMemcpy2DAsync", to, to_pitch, from, from_pitch, {width, height}, kind);
    });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    return in_stream(stream, [&] {
        require_device(to_device);
        require_device(from_device);
        copy("cudaMemcpyPeer", to, 0, from, 0, {bytes, 1}, cudaMemcpyDeviceToDevice);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return fill("cudaMemset", to, 0, value, {bytes, 1}, nullptr);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return fill("cudaMemsetAsync", to, 0, value, {bytes, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill("cudaMemset2D", to, pitch, value, {width, height}, nullptr);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill("cudaMemset2DAsync", to, pitch, value, {width, height}, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return blocking([&] { copy_to_symbol(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return blocking([&] { copy_from_symbol(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return in_stream(stream, [&] { copy_to_symbol(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return in_stream(stream, [&] { copy_from_symbol(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call([&] {
        Region& variable = find_symbol("cudaGetSymbolAddress", symbol);
        variable.address_known = true;
        *pointer = variable.span.begin;
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call([&] { *bytes = find_symbol("cudaGetSymbolSize", symbol).span.bytes; });
}
