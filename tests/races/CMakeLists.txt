# The three programs and some suites again, in build/races/, under ThreadSanitizer. Only the target
# `races` builds them. Each links instrumented objects ahead of the ordinary libraries, which then
# supply what is left: the arithmetic, the generated messages and the parsing of flags.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/races)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
add_custom_target(races)
# These run as they are, against the instrumented servers.
add_dependencies(races e2e_test keys_test ops_test toll_test)

# instrumented(TARGET [ONLY file...] [EXCEPT file...]): the object library races_TARGET.
function(instrumented target)
  cmake_parse_arguments(FILES "" "" "ONLY;EXCEPT" ${ARGN})
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  if(FILES_ONLY)
    set(sources ${FILES_ONLY})
  endif()
  list(REMOVE_ITEM sources ${FILES_EXCEPT})
  add_library(races_${target} OBJECT EXCLUDE_FROM_ALL)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    target_sources(races_${target} PRIVATE ${source})
  endforeach()
  target_include_directories(races_${target} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_definitions(races_${target} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_compile_options(races_${target} PRIVATE -fsanitize=thread -O0 -g1 -w)
  # For the generated headers.
  add_dependencies(races_${target} pairgate_proto pairgate_standard_schemas pairgate_toll_proto)
endfunction()

# relinked(TARGET PART...): the program TARGET, with the instrumented objects of these parts.
function(relinked target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:races_pairgate_\\0>" OUTPUT_VARIABLE parts)
  set(own $<TARGET_OBJECTS:${target}>)
  if(TARGET races_${target})
    set(own $<TARGET_OBJECTS:races_${target}>)
  endif()
  add_executable(linked_${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:races_support> ${parts} ${own})
  get_target_property(libraries ${target} LINK_LIBRARIES)
  list(FILTER libraries INCLUDE REGEX ^pairgate_)
  target_link_libraries(linked_${target} PRIVATE ${libraries} ${CMAKE_DL_LIBS})
  target_link_options(linked_${target} PRIVATE -fsanitize=thread LINKER:-z,muldefs)
  set_target_properties(linked_${target} PROPERTIES OUTPUT_NAME ${target})
  add_dependencies(races linked_${target})
endfunction()

include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)
add_library(races_support OBJECT EXCLUDE_FROM_ALL unseen_order.cpp)
add_executable(planted_race EXCLUDE_FROM_ALL planted_race.cpp $<TARGET_OBJECTS:races_support>)
target_link_libraries(races_support PRIVATE gRPC::grpc++)
target_link_libraries(planted_race PRIVATE gRPC::grpc++ ${CMAKE_DL_LIBS})
target_compile_options(planted_race PRIVATE -fsanitize=thread -O0 -g1)
target_link_options(planted_race PRIVATE -fsanitize=thread)
set_target_properties(races_support planted_race PROPERTIES EXPORT_COMPILE_COMMANDS ON)
add_dependencies(races planted_race)

foreach(part callers cli keys postgres reader service services simulator sqlite store
             telemetry tls token_list toll_api toll_rules toll_store vehicle)
  instrumented(pairgate_${part})
endforeach()
set_target_properties(races_pairgate_toll_rules PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
# These hold the caches of keys.
instrumented(pairgate_bls ONLY claim_batch.cpp verifier.cpp)
instrumented(pairgate_rsa)
instrumented(pairgate_thesis ONLY tuple_verifier.cpp)
instrumented(pairgate_sdk EXCEPT admin.cpp group.cpp ibe.cpp keys.cpp)
instrumented(pairgate_load EXCEPT command.cpp html.cpp json.cpp plan.cpp plots.cpp report.cpp table.cpp)
instrumented(pairgate_protocol EXCEPT tariff_file.cpp)
# The stub of the SDK's stream holds the atomics that order its callbacks.
instrumented(pairgate_proto ONLY ${PROJECT_BINARY_DIR}/generated/pairgate/v1/verification.grpc.pb.cc)
instrumented(pairgated)
instrumented(pairgate-toll ONLY reader/camera.cpp reader/run.cpp)
instrumented(tokens_test ONLY async_test.cpp redeeming_test.cpp)

set(everywhere bls rsa thesis sqlite token_list)
set(serving callers postgres service telemetry tls)
relinked(pairgated ${everywhere} ${serving} keys services store)
relinked(pairgate ${everywhere} cli load proto sdk)
relinked(pairgate-toll ${everywhere} ${serving} protocol reader sdk simulator toll_api toll_rules
         toll_store vehicle)
target_sources(linked_pairgate-toll PRIVATE $<TARGET_OBJECTS:pairgate-toll>)
relinked(tokens_test ${everywhere} proto sdk)
