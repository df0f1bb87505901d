pairgate_part(kernels SOURCES cpu.cpp integer.cpp reveal.cpp EXPORTS ALL USES pairgate_base)

if(PAIRGATE_X86_64)
  target_sources(pairgate_kernels PRIVATE adx.S adx_pairs.S)
  target_compile_definitions(pairgate_kernels PUBLIC PAIRGATE_X86_64)
endif()
