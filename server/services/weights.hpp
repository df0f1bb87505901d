#pragma once

#include <cstddef>

#include "suites/suites.hpp"

namespace pairgate::services {

// Roughly how many times dearer a suite's work is than the same in BLS on bls12-381. It scales both
// the slices and the charge against a caller's rate.
inline std::size_t weight_of(Suite suite) {
  using suites::Scheme;
  const suites::SuiteInfo& info = suites::suite_info(suite);
  const bool is_large = info.served == engines::Served::bls24_509;
  if (info.scheme != Scheme::bls && info.scheme != Scheme::rsa) return is_large ? 128 : 16;
  if (!is_large) return 1;
  return info.signs_in_g1 ? 4 : 16;
}

// The most bytes that verification holds for one key or message, and again for one signature: its
// points, in every list that they are sorted or weighed in.
inline std::size_t verifying_memory(Suite suite) {
  return suites::suite_info(suite).served == engines::Served::bls24_509 ? 3072 : 1280;
}

}  // namespace pairgate::services
