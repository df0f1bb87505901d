# pairgate_isolated_object(TARGET SOURCE file ENTRY symbol OPTIONS flag... USES target...)
#
# Compiles SOURCE with flags for a newer CPU and adds it to TARGET, with every symbol but ENTRY made
# local. Otherwise the linker could pick this file's copy of an inline function, even one from the
# standard library, for callers that run on an older CPU.
function(pairgate_isolated_object target)
  cmake_parse_arguments(ISOLATED "" "SOURCE;ENTRY" "OPTIONS;USES" ${ARGN})
  set(objects ${ISOLATED_ENTRY}_objects)
  add_library(${objects} OBJECT ${ISOLATED_SOURCE})
  target_link_libraries(${objects} PRIVATE ${ISOLATED_USES})
  target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_options(${objects} PRIVATE
    ${ISOLATED_OPTIONS} -fno-lto $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

  set(output ${CMAKE_CURRENT_BINARY_DIR}/${ISOLATED_ENTRY}.o)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:${objects}> -o ${output}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${ISOLATED_ENTRY} ${output}
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMENT "Isolating ${ISOLATED_ENTRY}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
