pairgate_part(openssl SOURCES hkdf.cpp objects.cpp random.cpp sha256.cpp
              USES pairgate_base OpenSSL::Crypto)
