// Tutorials include this out of habit. The driver API that it would declare is not emulated.
#pragma once

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
