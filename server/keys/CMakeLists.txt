pairgate_part(keys
  SOURCES key.cpp key_index.cpp key_ring.cpp listing.cpp merge.cpp renewal.cpp reseal.cpp
          ring_changes.cpp ring_renewals.cpp sealer.cpp stored_key.cpp token_terms.cpp
  EXPORTS ALL
  USES pairgate_base pairgate_blind pairgate_bls pairgate_keystore pairgate_secrets
       pairgate_refusal pairgate_token_list)
