#pragma once

#include <vector>

#include "kernels/cpu.hpp"
#include "support/default_curve.hpp"

namespace pairgate::test {

// The ifma kernel's code on plain arrays, for a served curve. It throws if a value could overflow.
template <class Params = bls12_381::Curve>
const engines::EngineOn<Params>& plain_lanes_engine();
// The part of that which takes single items.
template <class Params = bls12_381::Curve>
const engines::EngineOn<Params>& plain_residues_engine();

// Those two, and every kernel that this CPU runs. The portable one is first.
std::vector<const bls12_381::Engine*> all_engines();

}  // namespace pairgate::test
