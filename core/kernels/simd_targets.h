#pragma once

// Every *_simd.cpp includes this before Highway. It leaves the portable baseline, AVX2, AVX-512 and NEON.
// The kernels keep vectors in arrays, which the sizeless SVE and RVV types do not allow.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Keeps an array of vectors in registers.
#define ASNMF_UNROLL _Pragma("GCC unroll 16")
