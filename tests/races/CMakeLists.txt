# Turns this build into one under ThreadSanitizer. Most of the core and the generated messages stay as
# they are, since they share nothing between threads and would be many times slower.
include(${PROJECT_SOURCE_DIR}/proto/find_grpc.cmake)

add_library(races_support OBJECT unseen_order.cpp)
target_link_libraries(races_support PUBLIC gRPC::grpc++ ${CMAKE_DL_LIBS})
add_executable(planted_race planted_race.cpp)
target_link_libraries(planted_race PRIVATE gRPC::grpc++)
set_target_properties(planted_race PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(NOT PAIRGATE_RACES)
  # Other builds keep them only so that clang-tidy has their flags.
  set_target_properties(races_support planted_race PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

set(programs pairgated pairgate pairgate-toll planted_race tokens_test)
add_custom_target(races DEPENDS ${programs})
foreach(program ${programs})
  target_link_libraries(${program} PRIVATE races_support)
  target_link_options(${program} PRIVATE -fsanitize=thread)
endforeach()

pairgate_targets(targets ${PROJECT_SOURCE_DIR})
list(REMOVE_ITEM targets races races_support)
foreach(target ${targets})
  pairgate_place(place ${target})
  get_target_property(type ${target} TYPE)
  # In the core, these hold the caches of keys. The stubs share gRPC's inline code with the SDK.
  if(type MATCHES "STATIC_LIBRARY|EXECUTABLE" AND (NOT place MATCHES "^(core|proto)/"
     OR place MATCHES "^core/(bls|rsa|thesis)/|pairgate_stubs"))
    target_compile_options(${target} PRIVATE -fsanitize=thread -O0 -g1 -w)
  endif()
endforeach()
