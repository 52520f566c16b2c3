// Several source files, with device functions and variables used across them.
#include "../show.h"
#include "shared.cuh"

int read_from_cpp(const int* device_value);

__global__ void across(int* out) {
    out[0] = triple(2);
    out[1] = calls;
}

int main() {
    const Results<int> out(4);
    from_other_file<<<1, 1>>>(out.data());
    across<<<1, 1>>>(out.data() + 1);
    store_five(out.data() + 3);
    std::printf("from C++: %d\n", read_from_cpp(out.data() + 3));
    out.show("files");
}
