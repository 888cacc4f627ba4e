/* The little that is asked of OpenMP besides its pragmas. Without it there is one thread. */
#pragma once

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#define omp_get_thread_num() 0
#endif

enum { MAX_THREADS = 1024 };

/* 0 asks for one a core. */
static inline int thread_count(int wanted)
{
    return wanted > 0 ? wanted : omp_get_max_threads();
}
