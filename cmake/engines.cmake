include(${CMAKE_CURRENT_LIST_DIR}/isolate.cmake)

# pairgate_engines(TARGET TYPE FILE KERNEL...)
#
# Compiles the arithmetic of curve::TYPE, which FILE defines, into TARGET. It leaves out the kernels
# that are for another processor.
function(pairgate_engines target type file)
  foreach(kernel ${ARGN})
    if(NOT PAIRGATE_X86_64 AND NOT kernel STREQUAL portable)
      continue()
    endif()
    set(objects ${kernel}_${type})
    add_library(${objects} OBJECT ${PROJECT_SOURCE_DIR}/core/engines/${kernel}.cpp)
    target_link_libraries(${objects} PRIVATE pairgate_hash pairgate_pairing)
    target_include_directories(${objects} PRIVATE ${PROJECT_BINARY_DIR}/parts/engines)
    target_compile_definitions(${objects} PRIVATE PAIRGATE_CURVE=${type} PAIRGATE_CURVE_FILE="${file}")
    if(PAIRGATE_FUZZ)
      # Instrumented, they would be many times slower, and `./dev sanitize` does that.
      target_compile_options(${objects} PRIVATE -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
    endif()
    if(kernel STREQUAL ifma)
      pairgate_isolate(${target} ${objects} _ZN8pairgate7engines11ifma_engine*)
    else()
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endif()
  endforeach()
endfunction()
