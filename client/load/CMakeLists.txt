find_package(absl CONFIG REQUIRED)

# `pairgate load`, less the parsing of its flags. The benchmark uses it too.
pairgate_part(load
  SOURCES command.cpp connection.cpp corpus.cpp corpus_file.cpp generator.cpp histogram.cpp
          html.cpp json.cpp plan.cpp report.cpp requests.cpp result.cpp table.cpp tally.cpp
  EXPORTS command.hpp options.hpp
  USES pairgate_cmdline pairgate_sdk)
target_link_libraries(pairgate_load PRIVATE
  pairgate_html pairgate_openssl pairgate_proto pairgate_wire absl::status)
