pairgate_part(schemes
  SOURCES
    engines/portable.cpp aggregate.cpp batch.cpp engine.cpp faults.cpp hkdf.cpp item.cpp judge.cpp
    keygen.cpp possession.cpp random.cpp openssl.cpp rsa.cpp secret_key.cpp types.cpp verifier.cpp
  USES pairgate_hash pairgate_pairing)

if(PAIRGATE_X86_64)
  include(${PROJECT_SOURCE_DIR}/cmake/isolate.cmake)
  target_sources(pairgate_schemes PRIVATE engines/adx.cpp)
  pairgate_isolated_object(pairgate_schemes
    SOURCE engines/ifma.cpp
    ENTRY pairgate_ifma_engine
    OPTIONS -mavx512f -mavx512ifma
    USES pairgate_hash pairgate_pairing)
endif()

add_subdirectory(blind)
add_subdirectory(ibe)
