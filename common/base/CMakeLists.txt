find_package(Boost 1.74 CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(tomlplusplus 3 CONFIG REQUIRED)

pairgate_part(base
  SOURCES files.cpp hex.cpp json.cpp lock.cpp numbers.cpp standard_streams.cpp suggestion.cpp text.cpp
          time.cpp toml_file.cpp wipe.cpp
  USES fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(pairgate_base PRIVATE Boost::headers absl::time tomlplusplus::tomlplusplus)
# A program then links only the files that it calls.
set_target_properties(pairgate_base PROPERTIES UNITY_BUILD OFF)
# -O3 makes vector code of its loops.
set_source_files_properties(hex.cpp PROPERTIES COMPILE_OPTIONS -O3)

# Apart, since the Python wheel does without utf8proc.
if(NOT SKBUILD)
  find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
  find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  add_library(pairgate_password STATIC password.cpp)
  target_include_directories(pairgate_password SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(pairgate_password PUBLIC pairgate_base PRIVATE ${UTF8PROC_LIBRARY})
endif()
