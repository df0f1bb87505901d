find_package(absl CONFIG REQUIRED)

pairgate_part(protocol
  SOURCES broadcast.cpp hashes.cpp holder.cpp link.cpp names.cpp one_time_key.cpp place.cpp
          schedule.cpp tariff.cpp tariff_file.cpp
  EXPORTS ALL
  USES pairgate_base pairgate_connection pairgate_sdk_api pairgate_token_list pairgate_toll_proto
       pairgate_wire)
target_link_libraries(pairgate_protocol PRIVATE pairgate_openssl absl::strings ${UTF8PROC_LIBRARY})

# The tariff reader, with the sample tariff as a string literal.
find_package(tomlplusplus 3 CONFIG REQUIRED)
file(READ sample-tariff.toml sample)
file(CONFIGURE OUTPUT sample_tariff.inc CONTENT "R\"toml(@sample@)toml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sample-tariff.toml)
set_property(SOURCE tariff_file.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pairgate_protocol PRIVATE tomlplusplus::tomlplusplus)
