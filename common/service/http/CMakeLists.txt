find_package(OpenSSL 3 REQUIRED)

pairgate_part(http SOURCES server.cpp EXPORTS ALL USES pairgate_wire)
target_link_libraries(pairgate_http PRIVATE pairgate_base pairgate_proxy Boost::headers OpenSSL::SSL)
