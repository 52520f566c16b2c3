#include "../reverse.cuh"

extern "C" void reverse(int* on_device) { reverse_on_device(on_device); }
