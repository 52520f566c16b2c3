#include "../reverse.cuh"

// The target's settings must have come this far.
bool has_its_settings() {
#if defined(_OPENMP) && defined(__CUDACC_EXTENDED_LAMBDA__) && defined(__CUDACC_RDC__)
    return __cplusplus == 201402;
#else
    return false;
#endif
}

bool check_reversal() { return has_its_settings() && reverses_rightly(); }
