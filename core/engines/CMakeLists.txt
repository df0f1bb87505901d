include(${PROJECT_SOURCE_DIR}/cmake/engines.cmake)

pairgate_part(engines
  SOURCES any_curve.cpp engine.cpp
  EXPORTS ALL
  USES pairgate_hash pairgate_pairing)

pairgate_engines(pairgate_engines Bls12_381 curve/bls12_381.hpp portable adx ifma)
pairgate_engines(pairgate_engines AltBn128 curve/alt_bn128.hpp portable adx ifma)
pairgate_engines(pairgate_engines Bls24_509 curve/bls24_509.hpp portable adx ifma)
