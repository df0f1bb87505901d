pairgate_part(proxy SOURCES addresses.cpp header.cpp EXPORTS proxy.hpp USES Boost::headers)
target_link_libraries(pairgate_proxy PRIVATE pairgate_base)
