find_package(fmt 9 CONFIG REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

pairgate_part(base
  SOURCES files.cpp hex.cpp json.cpp lock.cpp numbers.cpp standard_streams.cpp state_folder.cpp
          suggestion.cpp text.cpp wipe.cpp
  EXPORTS ALL
  USES fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(pairgate_base PRIVATE ${UTF8PROC_LIBRARY})
# A program then links only the files that it calls.
set_target_properties(pairgate_base PROPERTIES UNITY_BUILD OFF)
# -O3 makes vector code of its loops.
set_source_files_properties(hex.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(NOT PAIRGATE_CORE_ONLY)
  find_package(absl CONFIG REQUIRED)
  find_package(tomlplusplus 3 CONFIG REQUIRED)
  target_sources(pairgate_base PRIVATE time.cpp toml_file.cpp toml_parser.cpp)
  target_link_libraries(pairgate_base PRIVATE absl::time tomlplusplus::tomlplusplus)
endif()

add_library(pairgate_password STATIC password.cpp)
target_link_libraries(pairgate_password PUBLIC pairgate_base PRIVATE ${UTF8PROC_LIBRARY})

# Apart from the rest, so that neither the core nor the Python module needs ICU.
if(NOT PAIRGATE_CORE_ONLY AND NOT SKBUILD)
  find_package(ICU REQUIRED COMPONENTS uc)
  add_library(pairgate_encoding STATIC encoding.cpp)
  target_link_libraries(pairgate_encoding PUBLIC pairgate_base PRIVATE ICU::uc)
endif()
