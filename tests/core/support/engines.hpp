#pragma once

#include <vector>

#include "schemes/engine.hpp"

namespace pairgate::test {

// The ifma kernel's code on plain arrays. It throws if a value could overflow.
const schemes::Engine& plain_lanes_engine();
// The part of that which takes single items.
const schemes::Engine& plain_residues_engine();

// Those two, and every kernel that this CPU runs.
std::vector<const schemes::Engine*> engines();

}  // namespace pairgate::test
