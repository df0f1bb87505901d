// The fast core's other pairings and curve models, behind one interface for tests and benchmarks.
#pragma once

#include <functional>
#include <string>

#include "bls/any_curve.hpp"
#include "pairing/executor.hpp"

namespace pairgate::test {

struct Variants {
  using Value = schemes::Value;

  struct Pairing {
    std::string_view name;
    bool uses_threads;
    // Takes members of G1 and G2 other than the identity, with Z = 1.
    Value (*pair)(const Value& p, const Value& q, const pairing::Executor& executor);
  };

  struct Model {
    std::string_view name;
    bool in_g1;
    Value (*multiply)(const Value& member, const Value& scalar);
  };

  std::string_view curve;
  std::string_view kernel;
  // The default is first, and likewise among each group's models.
  std::vector<Pairing> pairings;
  std::vector<Model> models;
  // For timing: one loop on so many pairs. Null where the kernel has no affine loop.
  void (*miller_loop)(std::size_t pairs, bool is_affine);
};

// Those that this program was linked with, and that this CPU runs.
std::vector<Variants> all_variants();

}  // namespace pairgate::test
