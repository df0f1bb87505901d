// Short names for the types of bls12-381, on which most tests run.
#pragma once

#include "engines/engine.hpp"

namespace pairgate::bls12_381 {

using Curve = curve::Bls12_381;
using Engine = engines::EngineOn<Curve>;
using G1 = Engine::G1;
using G2 = Engine::G2;
using Gt = engines::PairingEngine<Curve>::Gt;
using Pair = engines::PairingEngine<Curve>::Pair;
using Scalar = curve::Scalar<Curve>;

}  // namespace pairgate::bls12_381
