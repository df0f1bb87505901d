// What each suite means.
#pragma once

#include "engines/any_curve.hpp"
#include "pairgate/types.hpp"

namespace pairgate::suites {

enum class Scheme { bls, rsa, boneh_boyen, waters1, waters2, scott };

// The defence against rogue keys in a BLS aggregate.
enum class Variant { basic, augmented, possession };

struct SuiteInfo {
  Suite suite;
  std::string_view id;  // also the domain tag of signatures
  std::string_view alias;
  Scheme scheme;
  engines::Served served = engines::Served::bls12_381;
  bool signs_in_g1 = true;
  Variant variant = Variant::basic;

  // These are for all but rsa.
  const engines::AnyCurve& curve() const { return engines::any_curve(served); }
  // Returns action(the signatures' group, the keys' group). It is compiled for both orders of G1
  // and G2, so an action that takes one's points for the other's does not compile.
  template <class Action>
  decltype(auto) with_groups(Action action) const {
    const engines::AnyCurve& on = curve();
    return signs_in_g1 ? action(on.g1, on.g2) : action(on.g2, on.g1);
  }
  const engines::PointFormat& signature_format() const {
    return signs_in_g1 ? curve().g1.format() : curve().g2.format();
  }
  const engines::PointFormat& key_format() const {
    return signs_in_g1 ? curve().g2.format() : curve().g1.format();
  }
  hash::Function hash_function() const {
    return suite == Suite::alt_bn128_keccak ? hash::Function::keccak256 : curve().hash_function;
  }
  // Of the keys and signatures that are made.
  curve::Form form() const {
    return suite == Suite::alt_bn128_keccak ? curve::Form::uncompressed : curve::Form::compressed;
  }
  // The caller's, shortened if it is long, or else the suite's.
  std::string tag(std::string_view dst) const {
    return hash::fitting_tag(dst.empty() ? id : dst, hash_function());
  }
  std::string proof_tag() const { return "BLS_POP" + std::string(id.substr(7)); }
};

const SuiteInfo& suite_info(Suite suite);
// Throws std::invalid_argument unless it is a BLS suite.
const SuiteInfo& bls_info(Suite suite);

}  // namespace pairgate::suites
