pairgate_part(rsa SOURCES rsa.cpp USES pairgate_openssl pairgate_suites)
