#include <pybind11/pybind11.h>

#include "../reverse.cuh"

PYBIND11_MODULE(reversal, module) { module.def("reverses_rightly", &reverses_rightly); }
