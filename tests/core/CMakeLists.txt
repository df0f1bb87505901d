find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

add_library(pairgate_core_support STATIC support/engines.cpp support/plain_engine.cpp
  support/points.cpp)
target_link_libraries(pairgate_core_support PUBLIC pairgate_schemes pairgate_support
  ${GMPXX_LIBRARY} ${GMP_LIBRARY})
target_include_directories(pairgate_core_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)

pairgate_test(core_vectors_test LABEL core USES pairgate_core_support
  SOURCES vectors/arithmetic_test.cpp vectors/hashing_test.cpp vectors/signatures_test.cpp)
