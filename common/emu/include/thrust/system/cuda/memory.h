// In place of the toolkit's header. The emulator has all of it in this one.
#pragma once

#include <thrust/system/cuda/memory_resource.h>
