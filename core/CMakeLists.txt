find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

# Code that handles secrets is optimised a file at a time, as it is reviewed.
set(CMAKE_UNITY_BUILD OFF)

foreach(part openssl kernels field tower curve pairing hash engines suites rsa thesis bls blind groups ibe)
  add_subdirectory(${part})
endforeach()
if(PAIRGATE_LIBRARY_CURVES)
  add_subdirectory(library)
endif()
if(NOT SKBUILD)
  add_subdirectory(keystore)
  add_subdirectory(lab)
endif()
