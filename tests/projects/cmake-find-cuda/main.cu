#include <cstdio>

#include "../reverse.cuh"

int main() {
    const bool is_right = reverses_rightly();
    std::puts(is_right ? "right" : "wrong");
    return is_right ? 0 : 1;
}
