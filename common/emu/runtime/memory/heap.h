// What kernels get from malloc and new.
#pragma once

#include <cstddef>

#include "regions.h"

namespace cuda_emu {

// Counts the bytes against the device's limit. False, and nothing counted, if they do not fit.
bool reserve_on_heap(std::size_t bytes, int device);
void add_to_heap(const Span& span, int device);

Region* find_on_heap(const void* address);

// For `delete`, whose destructor has yet to run: the bytes no longer count, but they stay on the
// map until their addresses come round again.
void give_back_to_heap(Region& region);
void remove_from_heap(Region& region);

}  // namespace cuda_emu
