find_library(NETTLE_LIBRARY nettle REQUIRED)

pairgate_part(hash SOURCES expand.cpp hasher.cpp EXPORTS ALL USES pairgate_curve pairgate_openssl)
target_link_libraries(pairgate_hash PRIVATE ${NETTLE_LIBRARY})
