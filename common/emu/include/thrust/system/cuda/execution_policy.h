// In place of the toolkit's header. cuda_emu/thrust/policies.h has all of it, and comes with this.
#pragma once

#include <thrust/detail/config.h>
