// Copies begun with __pipeline_memcpy_async. A GPU may finish one at any time up to the wait for
// it. The forward order does it as late as that allows, and the reverse order at once.
#pragma once

namespace cuda_emu {

// For a thread that ends, and for one whose kernel has failed.
void finish_pipeline(unsigned thread);
void drop_pipeline(unsigned thread);

}  // namespace cuda_emu
