# One program holds every target. The parsers outside the core are compiled here from their files,
# since their own libraries would bring gRPC's stubs and all that uses them.
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL
  broadcasts.cpp ciphertexts.cpp group_tasks.cpp harness.cpp input_files.cpp keystores.cpp
  lab_rows.cpp points.cpp requests.cpp tariffs.cpp timelock_files.cpp verdicts.cpp wallets.cpp)
target_link_libraries(fuzz_targets PUBLIC pairgate_blind pairgate_groups pairgate_ibe pairgate_keystore
                      pairgate_lab pairgate_sqlite)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/client/sdk/include
  ${PROJECT_SOURCE_DIR}/client/holder/include ${PROJECT_SOURCE_DIR}/common/wire/connection/include
  ${PROJECT_SOURCE_DIR}/common/wire/token_list/include ${PROJECT_BINARY_DIR}/toll/protocol)
foreach(part holder cli console program protocol refusal runtime sdk support token_list wire)
  target_include_directories(fuzz_targets PUBLIC ${PROJECT_BINARY_DIR}/parts/${part})
endforeach()

if(NOT PAIRGATE_FUZZ)
  # Other builds keep the library only so that clang-tidy has its flags.
  target_link_libraries(fuzz_targets PRIVATE pairgate_cmdline pairgate_proto)
  return()
endif()

# The targets' own branches are no guide to the fuzzer, but points.cpp has a copy of the decoder.
target_compile_options(fuzz_targets PRIVATE -O0 -fno-sanitize=fuzzer-no-link,undefined)
set_source_files_properties(points.cpp PROPERTIES
                            COMPILE_OPTIONS "-O1;-fsanitize=fuzzer-no-link,undefined")

include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)
find_package(tomlplusplus 3 CONFIG REQUIRED)

file(GLOB parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/cli/input/*.cpp)
foreach(file
    client/cli/cipher/chain_file client/cli/lab/rows client/cli/text client/cli/verify/rows
    client/sdk/wallet/file client/sdk/wallet/seed client/sdk/wallet/wallet
    proto/token_list/key_list proto/token_list/token
    proto/wire/address proto/wire/error_info proto/wire/profile proto/wire/suggestion proto/wire/text
    proto/wire/toml_file server/runtime/messages
    toll/console/http toll/program/operator/cells toll/program/operator/table
    toll/protocol/broadcast toll/protocol/hashes toll/protocol/names toll/protocol/one_time_key
    toll/protocol/place toll/protocol/schedule toll/protocol/tariff toll/protocol/tariff_file
    tests/support/hex)
  list(APPEND parsers ${PROJECT_SOURCE_DIR}/${file}.cpp)
endforeach()

foreach(file ${parsers})
  cmake_path(GET file PARENT_PATH folder)
  string(REGEX MATCH "/(cli|protocol|sdk|token_list|wire)(/[a-z]+)?$" _ ${folder})
  set_source_files_properties(${file} PROPERTIES UNITY_GROUP "of_${CMAKE_MATCH_1}")
endforeach()

set(generated_root ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_root})
foreach(name v1/tokens toll/v1/accounts toll/v1/registration toll/v1/schedule)
  set(stem ${generated_root}/pairgate/${name})
  set(source ${PROJECT_SOURCE_DIR}/proto/pairgate/${name}.proto)
  add_custom_command(OUTPUT ${stem}.pb.h ${stem}.pb.cc DEPENDS ${source} VERBATIM
    COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR}/proto --cpp_out=${generated_root}
            ${source})
  set_source_files_properties(${stem}.pb.cc PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=all")
  target_sources(fuzz_targets PRIVATE ${stem}.pb.cc)
endforeach()
target_include_directories(fuzz_targets SYSTEM PUBLIC ${generated_root})

# The engines are not instrumented. They are linked first, so that their copies of inline functions
# are the ones that are kept.
set(engines)
foreach(curve Bls12_381 AltBn128 Bls24_509)
  list(APPEND engines $<TARGET_OBJECTS:portable_${curve}>)
  if(PAIRGATE_X86_64)
    list(APPEND engines $<TARGET_OBJECTS:adx_${curve}>)
  endif()
endforeach()
add_executable(fuzz ${engines} ${parsers})
target_link_libraries(fuzz PRIVATE fuzz_targets gRPC::grpc++ protobuf::libprotobuf
                      tomlplusplus::tomlplusplus ${UTF8PROC_LIBRARY})
# Dropping what is never called also drops its references to files that are left out.
target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)
set_target_properties(fuzz PROPERTIES UNITY_BUILD_MODE GROUP
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
