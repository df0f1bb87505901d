pairgate_part(rsa SOURCES derive.cpp rsa.cpp EXPORTS ALL USES pairgate_openssl pairgate_suites)
