/* Hot loops are compiled twice: for any processor, and for those with AVX2. Code chooses between
 * them itself, since the resolver of target_clones runs before ThreadSanitizer is ready. */
#pragma once

#include <stdbool.h>

/* A wide function has all that it calls in its file inlined, and may run only if can_run_wide(). */
#ifdef __x86_64__
#define WIDE __attribute__((target("avx2,bmi,bmi2"), flatten))
#define can_run_wide() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define WIDE
#define can_run_wide() false
#endif
