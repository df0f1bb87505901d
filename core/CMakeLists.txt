find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

foreach(part kernels field tower curve pairing hash files schemes storage)
  add_subdirectory(${part})
endforeach()
if(NOT SKBUILD)
  add_subdirectory(keystore)
endif()
