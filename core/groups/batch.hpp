// Tasks that have one curve, operation and encoding, and so share the lanes.
#pragma once

#include "groups/layout.hpp"

namespace pairgate::group {

enum class Action { add, msm, pairing_check, pairing, map, hash, validate };

struct Kind {
  const AnyCurve& curve;
  Layout layout;
  Action action;
  const schemes::AnyPoints& group;  // G1 for the pairings
};

std::vector<Result> compute_alike(const Kind& kind, std::span<const Task* const> tasks);

}  // namespace pairgate::group
