pairgate_part(ibe
  SOURCES age.cpp agreement.cpp armor.cpp boneh_franklin.cpp chunks.cpp envelope.cpp input.cpp
          keys.cpp timelock.cpp
  EXPORTS boneh_franklin.hpp envelope.hpp identity.hpp input.hpp timelock.hpp
  USES pairgate_base pairgate_suites pairgate_thesis)
