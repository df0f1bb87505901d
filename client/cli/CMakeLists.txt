find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The parsers, and the rest that needs no server, so that tests can link it alone.
pairgate_part(cli
  SOURCES cipher/chain_file.cpp lab/rows.cpp row.cpp row_run.cpp verify/pipeline.cpp
          verify/report.cpp verify/rows.cpp verify/terms.cpp
  EXPORTS ALL
  USES pairgate_bls pairgate_cmdline pairgate_ibe pairgate_lab Boost::headers Threads::Threads)

add_executable(pairgate caller.cpp combine.cpp group.cpp info.cpp key.cpp load.cpp main.cpp sign.cpp
  token/list.cpp token/redeem.cpp token/wallet.cpp verify/command.cpp
  cipher/agree.cpp cipher/ibe.cpp cipher/streams.cpp cipher/timelock.cpp
  lab/commands.cpp lab/compare.cpp lab/curves.cpp lab/pair.cpp)
target_link_libraries(pairgate PRIVATE pairgate_cli pairgate_keystore pairgate_load
                      pairgate_openssl pairgate_options pairgate_sdk)
target_compile_definitions(pairgate PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
