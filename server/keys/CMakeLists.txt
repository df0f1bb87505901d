pairgate_part(keys
  SOURCES key.cpp key_ring.cpp reseal.cpp sealer.cpp stored_key.cpp wrapping_key.cpp
  USES pairgate_files pairgate_keystore pairgate_refusal pairgate_schemes)
