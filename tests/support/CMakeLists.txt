find_package(Catch2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

set(PAIRGATE_VECTORS "${PROJECT_SOURCE_DIR}/../shared/vectors"
    CACHE PATH "Folder of public test vectors")

pairgate_part(support EXPORTS ALL SOURCES main.cpp seeded.cpp vectors.cpp
              USES pairgate_base Catch2::Catch2 nlohmann_json::nlohmann_json)
set_source_files_properties(vectors.cpp PROPERTIES
                            COMPILE_DEFINITIONS PAIRGATE_VECTORS="${PAIRGATE_VECTORS}")
# Catch2's runner and the JSON parser are slow to optimise and to instrument, and are not under test.
set_source_files_properties(main.cpp vectors.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
