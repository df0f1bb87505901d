#pragma once

namespace pairgate::kernels {

// Unrolling keeps real vectors in registers. On plain arrays, or under the sanitizers, it would
// only slow the compiler.
#if defined(__AVX512IFMA__) && !defined(PAIRGATE_SANITIZE)
constexpr int lane_unrolling = 32;
#else
constexpr int lane_unrolling = 1;
#endif

}  // namespace pairgate::kernels
