pairgate_part(blind
  SOURCES blind.cpp blind_bls.cpp blind_rsa.cpp
  EXPORTS blind.hpp
  USES pairgate_bls pairgate_rsa)
