// The curves that have suites, and every kernel.
#pragma once

#include "curve/alt_bn128.hpp"
#include "curve/bls12_381.hpp"
#include "curve/bls24_509.hpp"

// In the order of Served.
#define PAIRGATE_FOR_SERVED_CURVES(EACH) \
  EACH(pairgate::curve::Bls12_381) EACH(pairgate::curve::AltBn128) EACH(pairgate::curve::Bls24_509)
