find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

add_subdirectory(schemes)
