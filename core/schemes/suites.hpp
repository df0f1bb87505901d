// What each ciphersuite means.
#pragma once

#include <string_view>

#include "pairgate/types.hpp"

namespace pairgate::schemes {

// The defence against rogue keys in an aggregate.
enum class Variant { basic, augmented, possession };

struct SuiteInfo {
  std::string_view id;  // also the domain tag of signatures
  std::string_view alias;
  bool signs_in_g1;
  Variant variant;
  std::string_view proof_tag;  // the domain tag of proofs of possession
};

// Throws std::invalid_argument unless it is a BLS suite.
const SuiteInfo& suite_info(Suite suite);

}  // namespace pairgate::schemes
