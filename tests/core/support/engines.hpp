#pragma once

#include <vector>

#include "schemes/engine.hpp"

namespace pairgate::test {

// The ifma kernel's code on plain arrays. It throws if a value could overflow.
const schemes::Engine& plain_lanes_engine();

// That one, and every kernel that this CPU runs.
std::vector<const schemes::Engine*> engines();

}  // namespace pairgate::test
