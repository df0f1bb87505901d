pairgate_part(rsa SOURCES rsa.cpp EXPORTS ALL USES pairgate_openssl pairgate_suites)
