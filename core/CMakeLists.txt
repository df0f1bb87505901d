find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

foreach(part kernels field tower curve pairing hash schemes files keystore storage)
  add_subdirectory(${part})
endforeach()
