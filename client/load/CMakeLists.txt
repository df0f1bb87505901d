find_package(nlohmann_json 3 REQUIRED)
find_package(OpenSSL 3 REQUIRED)

# `pairgate load`, less the parsing of its flags. The benchmark uses it too.
pairgate_part(load
  SOURCES command.cpp corpus.cpp corpus_file.cpp generator.cpp histogram.cpp html.cpp json.cpp
          line.cpp numbers.cpp plan.cpp plots.cpp report.cpp requests.cpp result.cpp
          table.cpp tally.cpp
  USES pairgate_cli pairgate_html pairgate_sdk)
target_link_libraries(pairgate_load PRIVATE
  pairgate_base pairgate_proto pairgate_wire nlohmann_json::nlohmann_json OpenSSL::Crypto)
