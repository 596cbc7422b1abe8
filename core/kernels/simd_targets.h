#pragma once

// Every *_simd.cpp includes this before Highway. It leaves the instruction sets on which the tests have run:
// AVX-512, AVX2, NEON and portable code.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

// Keeps an array of vectors in registers.
#define ASNMF_UNROLL _Pragma("GCC unroll 16")

// Defines the pointer simd::name, through which the rest of the program calls `name` in the best instruction
// set of the processor.
#define ASNMF_DEFINE_KERNEL(name)                                            \
  HWY_EXPORT(name);                                                          \
  decltype(simd::name) simd::name = []<class... Types>(Types... arguments) { \
    return HWY_DYNAMIC_DISPATCH(name)(arguments...);                         \
  }
