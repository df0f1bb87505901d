# What the server and the SDK must agree on: a token's bytes, and the signed list with its rules.
# The toll shares the list's signature and the seed.
pairgate_part(token_list
  SOURCES head.cpp key_list.cpp seed.cpp signed_list.cpp token.cpp
  EXPORTS ALL
  USES pairgate_base pairgate_bls_api pairgate_openssl)
target_link_libraries(pairgate_token_list PRIVATE pairgate_proto)
