include(../proto/find_grpc.cmake)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)

foreach(part protocol vehicle reader backend console simulator program)
  add_subdirectory(${part})
endforeach()
