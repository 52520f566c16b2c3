// What the main.cpp of a lesson needs. It is quicker to compile than helper_cuda.h, which also has
// the names that NVIDIA's samples use.
#pragma once

#include "cuda_check.h"    // CUDA_CHECK
#include "device.h"        // choosing a GPU
#include "emulated.h"      // kEmulated
#include "errors.h"        // ending with FAIL or SKIP
#include "harness.h"       // options in, one verdict out
#include "lesson_main.h"   // --size and --device
#include "lesson_steps.h"  // checking a step, and then timing it
#include "limits.h"        // what the GPU can reach
#include "memory.h"        // whether a job fits
#include "owners.h"        // buffers, streams and events that free themselves
#include "random.h"        // repeatable inputs
#include "shapes.h"        // sizes such as 1000x500
#include "steps.h"         // the table of timed steps
#include "text.h"          // printf into a string
#include "timing.h"        // medians of warm runs
#include "verify.h"        // comparing results with a reference
