// What the rewriter's translation of inline PTX calls. nvcc/rewriter/ptx/table.h has the
// instructions, and nvcc includes this only in a file that has some.
#pragma once

#include "../cuda_runtime.h"
#include "ptx/barriers.h"
#include "ptx/conversions.h"
#include "ptx/floats.h"
#include "ptx/integers.h"
#include "ptx/matrices.h"
#include "ptx/memory.h"
#include "ptx/registers.h"
#include "ptx/warps.h"
