find_package(Boost REQUIRED)

pairgate_part(cmdline
  SOURCES input/byte_source.cpp input/csv_header.cpp input/csv_reader.cpp input/csv_row.cpp
          input/decoder.cpp input/hex.cpp input/json_object.cpp input/json_plain_object.cpp
          input/json_reader.cpp input/record.cpp input/secret_file.cpp input/text_input.cpp
          output/file.cpp output/json.cpp output/progress.cpp output/stream.cpp
  USES pairgate_base pairgate_openssl)
target_link_libraries(pairgate_cmdline PRIVATE Boost::headers)
