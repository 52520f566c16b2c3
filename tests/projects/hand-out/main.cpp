#include <cuda_runtime.h>

#include <cstdio>

extern "C" float* allocate(int count);
extern "C" float sum_of(const float* values, int count);
void fill_with_squares(float* values, int count);
bool check_reversal();

int main() {
    float* values = allocate(4);
    fill_with_squares(values, 4);
    const bool is_right = sum_of(values, 4) == 0 + 1 + 4 + 9 && check_reversal();
    cudaFree(values);
    std::puts(is_right ? "right" : "wrong");
    return is_right ? 0 : 1;
}
