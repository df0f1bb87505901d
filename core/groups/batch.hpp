// Tasks that have one curve, operation and encoding, and so share the lanes.
#pragma once

#include "groups/layout.hpp"
#include "suites/steps.hpp"

namespace pairgate::group {

enum class Action { add, msm, pairing_check, pairing, map, hash, validate };

struct Kind {
  const AnyCurve& curve;
  Layout layout;
  Action action;
  bool is_in_g2;  // false for the pairings

  const PointFormat& format() const { return is_in_g2 ? curve.g2.format() : curve.g1.format(); }
};

Steps compute_alike(const Kind& kind, std::span<const Task* const> tasks, Effort& effort,
                    std::span<Result> results);

}  // namespace pairgate::group
