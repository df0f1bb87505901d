cmake_minimum_required(VERSION 3.22)
project(pairgate VERSION 0.1.0 LANGUAGES C CXX ASM)

option(PAIRGATE_TESTS "Build the tests" ON)
option(PAIRGATE_CORE_ONLY "Build the core alone, which needs no gRPC" OFF)
option(PAIRGATE_WERROR "Treat compiler warnings as errors" OFF)
option(PAIRGATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/settings.cmake)
include(cmake/parts.cmake)

add_subdirectory(core)
if(NOT PAIRGATE_CORE_ONLY)
  add_subdirectory(proto)
  # pip sets this, and builds the Python module alone.
  if(NOT SKBUILD)
    add_subdirectory(server)
  endif()
  add_subdirectory(client)
  if(NOT SKBUILD)
    add_subdirectory(toll)
    include(client/sdk/package.cmake)
  endif()
endif()

if(PAIRGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
