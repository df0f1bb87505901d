include(${PROJECT_SOURCE_DIR}/cmake/engines.cmake)

pairgate_part(bls
  SOURCES
    aggregate.cpp any_curve.cpp boneh_boyen.cpp engine.cpp faults.cpp item.cpp judge.cpp
    keygen.cpp possession.cpp random.cpp rsa.cpp scott.cpp secret_key.cpp suites.cpp
    tuple_verifier.cpp tuples.cpp types.cpp verifier.cpp waters.cpp
  USES pairgate_hash pairgate_pairing)

pairgate_engines(pairgate_bls Bls12_381 curve/bls12_381.hpp portable adx ifma)
pairgate_engines(pairgate_bls AltBn128 curve/alt_bn128.hpp portable adx ifma)
pairgate_engines(pairgate_bls Bls24_509 curve/bls24_509.hpp portable adx ifma)
