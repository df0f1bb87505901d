// The pairings and curve models that the product does not use, behind one interface for tests and
// benchmarks.
#pragma once

#include <functional>
#include <string>

#include "engines/any_curve.hpp"
#include "variants/executor.hpp"

namespace pairgate::test {

struct Variants {
  struct Pairing {
    std::string_view name;
    bool uses_threads;
    // Takes members of G1 and G2 other than the identity, with Z = 1.
    engines::GtElement (*pair)(const engines::G1Point& p, const engines::G2Point& q,
                               const pairing::Executor& executor);
  };

  template <class Point>
  struct Model {
    std::string_view name;
    Point (*multiply)(const Point& member, const engines::Scalar& scalar);
  };

  std::string_view curve;
  std::string_view kernel;
  // The default is first, and likewise among each group's models.
  std::vector<Pairing> pairings;
  std::vector<Model<engines::G1Point>> g1_models;
  std::vector<Model<engines::G2Point>> g2_models;
  // For timing: one loop on so many pairs. Null where the kernel has no affine loop.
  void (*miller_loop)(std::size_t pairs, bool is_affine);
};

// Those that this program was linked with, and that this CPU runs.
std::vector<Variants> all_variants();

}  // namespace pairgate::test
