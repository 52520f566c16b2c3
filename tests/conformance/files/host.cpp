#include <cuda_runtime.h>

int read_from_cpp(const int* device_value) {
    int value = 0;
    cudaMemcpy(&value, device_value, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}
