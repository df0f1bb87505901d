# pairgate/bls.hpp signs and verifies in every suite, and so hands the others' work on to their parts.
pairgate_part(bls
  SOURCES aggregate.cpp claim_batch.cpp item.cpp keygen.cpp possession.cpp secret_key.cpp
          verifier.cpp weights.cpp
  EXPORTS keygen.hpp signing.hpp step_verifier.hpp
  USES pairgate_rsa pairgate_suites pairgate_thesis)
