set(CMAKE_UNITY_BUILD OFF)

# variants(LIBRARY INSTANCE...). An instance is KERNEL:TYPE:FILE, and then :models for those alone.
function(variants library)
  add_library(${library} STATIC EXCLUDE_FROM_ALL all.cpp)
  target_link_libraries(${library} PUBLIC pairgate_bls)
  target_include_directories(${library} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
  foreach(instance ${ARGN})
    string(REPLACE ":" ";" words ${instance})
    list(POP_FRONT words kernel type file)
    string(TOLOWER ${kernel} name)
    set(needed ${name})
    if(kernel MATCHES Lanes|Residues)
      set(needed ifma)
    endif()
    if(NOT PAIRGATE_X86_64 AND NOT needed STREQUAL portable)
      continue()
    endif()
    set(entry ${library}_${name}_${type})
    add_library(${entry} OBJECT EXCLUDE_FROM_ALL instance.cpp)
    target_link_libraries(${entry} PRIVATE pairgate_bls)
    target_include_directories(${entry} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
    target_compile_definitions(${entry} PRIVATE
      PAIRGATE_ENTRY=${entry} PAIRGATE_KERNEL=${kernel} PAIRGATE_KERNEL_NAME="${name}"
      PAIRGATE_CURVE=${type} PAIRGATE_CURVE_FILE="curve/${file}.hpp"
      PAIRGATE_WITH_PAIRINGS=$<IF:$<BOOL:${words}>,false,true>)
    target_compile_options(${entry} PRIVATE $<TARGET_PROPERTY:${library},COMPILE_OPTIONS>)
    if(needed STREQUAL ifma)
      pairgate_isolate(${library} ${entry} ${entry})
    else()
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${entry}>)
    endif()
    string(APPEND list "PAIRGATE_INSTANCE(${entry}, ${needed})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${library}.inc CONTENT "${list}")
  target_compile_definitions(${library} PRIVATE
    PAIRGATE_INSTANCES="${CMAKE_CURRENT_BINARY_DIR}/${library}.inc")
endfunction()

# Each family, both twists, both signs of the seed, and every model in each of its groups.
variants(tested_variants
  Portable:AltBn128:alt_bn128 Portable:Bn254Nogami:library/bn254_nogami Portable:Bls12_381:bls12_381
  Portable:Bls24_509:bls24_509 Portable:Kss18_508Bos:library/kss18_508_bos
  Portable:Bls24_629:library/bls24_629:models)
target_compile_options(tested_variants PRIVATE -O1)

# The papers' curves, and the served ones on each kernel that serves them.
variants(timed_variants
  Adx:Bn254Nogami:library/bn254_nogami Adx:AltBn128:alt_bn128 Adx:Bls12_381:bls12_381
  Adx:Bls24_509:bls24_509 Adx:Kss18_508Bos:library/kss18_508_bos
  Portable:Bls12_635:library/bls12_635 Portable:Bls24_629:library/bls24_629:models
  Residues:Bls12_381:bls12_381 Lanes:AltBn128:alt_bn128 Lanes:Bls12_381:bls12_381
  Lanes:Bls24_509:bls24_509)

add_executable(bench_pairings EXCLUDE_FROM_ALL bench.cpp)
target_link_libraries(bench_pairings PRIVATE pairgate_core_support pairgate_lab timed_variants)
set_target_properties(bench_pairings PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
