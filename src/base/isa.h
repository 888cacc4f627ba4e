/* The instruction sets that the kernels are built for. */
#pragma once

#include "base/error.h"

/* X(name, whether this CPU runs it), the best last. The Makefile has the same list. */
#if defined(__x86_64__) && !defined(GN_SCALAR_ONLY)
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#define EACH_ISA(X) \
    X(scalar, true) \
    X(sse2, true) \
    X(avx2, CPU_HAS("avx2") && CPU_HAS("bmi2")) \
    X(avx512, CPU_HAS("avx512bw") && CPU_HAS("avx512dq") && CPU_HAS("avx512vl"))
#elif defined(__aarch64__) && !defined(GN_SCALAR_ONLY)
#define EACH_ISA(X) X(scalar, true) X(neon, true)
#else
#define EACH_ISA(X) X(scalar, true)
#endif

/* Arrays that kernels read are padded by this many items. */
enum { MAX_LANES = 16 };

/* Finds a name's place in EACH_ISA; NULL stands for the best that this CPU runs. */
bool isa_choose(const char *name, int *isa, gn_error *error);
const char *isa_name(int isa);
