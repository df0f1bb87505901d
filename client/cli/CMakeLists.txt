find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(Threads REQUIRED)

# Everything that needs neither a server nor the arithmetic, so that tests can link it alone.
pairgate_part(cli
  SOURCES row.cpp row_run.cpp verify/pipeline.cpp verify/report.cpp verify/rows.cpp
  USES pairgate_bls pairgate_cmdline Threads::Threads)

add_executable(pairgate caller.cpp combine.cpp command_line.cpp group.cpp info.cpp key.cpp main.cpp
                        sign.cpp cipher/agree.cpp
                        cipher/chain_file.cpp cipher/ibe.cpp cipher/streams.cpp cipher/timelock.cpp
                        lab/compare.cpp lab/curves.cpp lab/pair.cpp lab/rows.cpp
                        token/list.cpp token/redeem.cpp token/wallet.cpp
                        verify/command.cpp verify/engine.cpp)
target_link_libraries(pairgate
                      PRIVATE pairgate_cli pairgate_keystore pairgate_lab pairgate_load pairgate_sdk
                              pairgate_wire CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES
                            COMPILE_DEFINITIONS PAIRGATE_VERSION="${PROJECT_VERSION}")
