pairgate_test(http_test SOURCES server_test.cpp USES pairgate_http pairgate_base)
