find_package(simdjson 3 CONFIG REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

pairgate_part(cmdline
  SOURCES input/byte_source.cpp input/csv_reader.cpp input/csv_row.cpp input/hex.cpp
          input/json_object.cpp input/json_reader.cpp input/record.cpp input/secret_file.cpp
          input/text_input.cpp output/file.cpp output/progress.cpp output/stream.cpp
          output/table.cpp
  EXPORTS errors.hpp input/byte_source.hpp input/csv_reader.hpp input/hex.hpp input/json_reader.hpp
          input/record.hpp input/secret_file.hpp input/text_input.hpp output/file.hpp
          output/progress.hpp output/stream.hpp output/table.hpp
  USES pairgate_base pairgate_encoding)
target_link_libraries(pairgate_cmdline PRIVATE pairgate_openssl simdjson::simdjson
                      ${UTF8PROC_LIBRARY})

add_subdirectory(options)
