pairgate_part(ibe
  SOURCES age.cpp agreement.cpp armor.cpp boneh_franklin.cpp chunks.cpp envelope.cpp input.cpp
          keys.cpp timelock.cpp
  USES pairgate_base pairgate_suites pairgate_thesis)
