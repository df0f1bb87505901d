pairgate_test(proxy_test SOURCES proxy_test.cpp USES pairgate_proxy)
