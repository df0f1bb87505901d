# Nothing else in the product links this, so only those who ask for these curves wait for them.
pairgate_part(library SOURCES library.cpp USES pairgate_groups)
target_compile_definitions(pairgate_library INTERFACE PAIRGATE_LIBRARY_CURVES)

pairgate_engines(pairgate_library Bn254Nogami curve/library/bn254_nogami.hpp portable adx)
pairgate_engines(pairgate_library Bn256Devegili curve/library/bn256_devegili.hpp portable adx)
pairgate_engines(pairgate_library Bn638 curve/library/bn638.hpp portable)
pairgate_engines(pairgate_library Bls12_638 curve/library/bls12_638.hpp portable)
pairgate_engines(pairgate_library Kss18_508 curve/library/kss18_508.hpp portable adx)
pairgate_engines(pairgate_library Bls24_477 curve/library/bls24_477.hpp portable adx)
pairgate_engines(pairgate_library Bls12_635 curve/library/bls12_635.hpp portable)
pairgate_engines(pairgate_library Kss18_508Bos curve/library/kss18_508_bos.hpp portable adx)
pairgate_engines(pairgate_library Bls24_629 curve/library/bls24_629.hpp portable)
