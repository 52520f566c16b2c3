#include <cuda_runtime.h>

#include <cstdio>

bool check_reversal();

int main() {
    int devices = 0;
    const bool is_right = cudaGetDeviceCount(&devices) == cudaSuccess && check_reversal();
    std::puts(is_right ? "right" : "wrong");
    return is_right ? 0 : 1;
}
