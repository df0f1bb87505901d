pairgate_part(keys
  SOURCES key.cpp key_ring.cpp listing.cpp reseal.cpp sealer.cpp stored_key.cpp token_terms.cpp
          wrapping_key.cpp
  USES pairgate_blind pairgate_base pairgate_keystore pairgate_refusal pairgate_token_list)
