find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)

# Everything that needs neither a server nor the arithmetic, so that tests can link it alone.
pairgate_part(cli
  SOURCES text.cpp
          input/byte_source.cpp input/decoder.cpp input/text_input.cpp input/hex.cpp
          input/record.cpp input/csv_header.cpp input/csv_reader.cpp input/csv_row.cpp
          input/json_object.cpp input/json_plain_object.cpp input/json_reader.cpp
          output/progress.cpp output/stream.cpp
          verify/pipeline.cpp verify/report.cpp verify/rows.cpp
  USES pairgate_schemes Threads::Threads)
target_link_libraries(pairgate_cli PRIVATE Boost::headers nlohmann_json::nlohmann_json)

add_executable(pairgate main.cpp info.cpp verify/command.cpp verify/engine.cpp)
target_link_libraries(pairgate PRIVATE pairgate_cli pairgate_sdk CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
                            COMPILE_DEFINITIONS PAIRGATE_VERSION="${PROJECT_VERSION}")
