// What cuda_emu_test.h needs of the runtime.
#pragma once

using CudaEmuErrorTaker = void (*)(void* list, const char* kind, const char* file, int line,
                                   const char* message);

extern "C" {
void cuda_emu_check_strictly();
void cuda_emu_begin_expecting(const char* kind);
bool cuda_emu_end_expecting();
void cuda_emu_take_errors(CudaEmuErrorTaker take, void* list);
}
