// In place of the header of CUDA 13.2, whose functions ask the driver. CUB includes it and calls
// none of them.
#pragma once
