// Short names for the types of bls12-381, on which most tests run.
#pragma once

#include "bls/engine.hpp"

namespace pairgate::schemes {

using Curve = curve::Bls12_381;
using Engine = EngineOn<Curve>;
using G1 = Engine::G1;
using G2 = Engine::G2;
using Gt = PairingEngine<Curve>::Gt;
using Pair = PairingEngine<Curve>::Pair;
using Scalar = curve::Scalar<Curve>;

}  // namespace pairgate::schemes
