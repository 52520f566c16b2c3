// The commonly used constants of the toolkit's header of this name.
#pragma once

#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_PI_F 3.14159265358979323846F
#define CUDART_PIO2_F (CUDART_PI_F / 2)
#define CUDART_PIO4_F (CUDART_PI_F / 4)
#define CUDART_SQRT_TWO_F 1.41421356237309504880F
#define CUDART_LN2_F 0.69314718055994530942F
#define CUDART_INF __builtin_inf()
#define CUDART_NAN __builtin_nan("")
#define CUDART_PI 3.14159265358979323846
#define CUDART_PIO2 (CUDART_PI / 2)
#define CUDART_PIO4 (CUDART_PI / 4)
#define CUDART_SQRT_TWO 1.41421356237309504880
#define CUDART_LN2 0.69314718055994530942
