pairgate_part(openssl
  SOURCES aead.cpp hkdf.cpp objects.cpp random.cpp sha256.cpp
  EXPORTS ALL
  USES pairgate_base OpenSSL::Crypto)
