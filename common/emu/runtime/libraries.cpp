// cuBLAS, cuBLASLt and cuRAND as functions of C, for programs that cannot compile their stand-ins
// themselves. Only a build that may need it compiles this file.
#define CUDA_EMU_FOR_C

// These come first, so that the compiler holds each definition to its declaration.
#include "../include/cuda_emu/cublas/declarations.h"
#include "../include/cuda_emu/cublas/lt/declarations.h"
#include "../include/cuda_emu/curand/declarations.h"
// The definitions.
#include "../include/cublasLt.h"
#include "../include/cublas_v2.h"
#include "../include/curand.h"
