pairgate_part(blind SOURCES blind.cpp blind_bls.cpp blind_rsa.cpp USES pairgate_bls pairgate_rsa)
