find_package(nlohmann_json 3 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)

pairgate_part(keystore
  SOURCES document.cpp kdf.cpp open.cpp password.cpp path.cpp tree.cpp
  USES pairgate_bls)
target_include_directories(pairgate_keystore SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(pairgate_keystore PRIVATE nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
