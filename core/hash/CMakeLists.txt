pairgate_part(hash SOURCES expand.cpp sha256.cpp USES pairgate_curve OpenSSL::Crypto)
