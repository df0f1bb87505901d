# The SDK as outside projects get it: one shared library that shows only the public headers' symbols,
# and find_package(pairgate). It has the toll's vehicle too, which needs the SDK's hidden symbols.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(public_parts suites bls blind groups ibe keystore connection token_list holder sdk vehicle)
if(PAIRGATE_LIBRARY_CURVES)
  list(APPEND public_parts library)
endif()
list(TRANSFORM public_parts PREPEND pairgate_)
list(TRANSFORM public_parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE public_archives)

file(CONFIGURE OUTPUT nothing.c CONTENT "typedef int pairgate_shared;\n")
add_library(pairgate_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
target_link_libraries(pairgate_shared
  PRIVATE -Wl,--whole-archive ${public_archives} -Wl,--no-whole-archive ${public_parts})
target_link_options(pairgate_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/public_symbols.map LINKER:--no-undefined
  LINKER:--as-needed)
target_compile_features(pairgate_shared INTERFACE cxx_std_20)
target_include_directories(pairgate_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(pairgate_shared PROPERTIES
  OUTPUT_NAME pairgate EXPORT_NAME sdk LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/public_symbols.map)
add_library(pairgate::sdk ALIAS pairgate_shared)

foreach(part ${public_parts})
  get_target_property(folder ${part} SOURCE_DIR)
  target_include_directories(pairgate_shared INTERFACE $<BUILD_INTERFACE:${folder}/include>)
  install(DIRECTORY ${folder}/include/pairgate TYPE INCLUDE)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pairgate)
install(TARGETS pairgate_shared EXPORT pairgate)
install(EXPORT pairgate NAMESPACE pairgate:: FILE pairgateConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pairgateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pairgateConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/pairgate DESTINATION ${CMAKE_INSTALL_DATADIR}/pairgate/proto)

# The examples are a project of their own. This puts them under our warnings and clang-tidy too.
if(PAIRGATE_TESTS AND PAIRGATE_LIBRARY_CURVES)
  file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/cpp/*.cpp)
  add_library(example_objects OBJECT ${examples})
  target_link_libraries(example_objects PRIVATE pairgate::sdk)
  set_target_properties(example_objects PROPERTIES UNITY_BUILD OFF)
endif()
