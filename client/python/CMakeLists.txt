find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(PAIRGATE_PYTHON ${Python_EXECUTABLE} CACHE INTERNAL "")

pybind11_add_module(pairgate_python NO_EXTRAS native/module.cpp native/values.cpp)
target_link_libraries(pairgate_python PRIVATE pairgate_sdk)
target_compile_definitions(pairgate_python PRIVATE PAIRGATE_VERSION="${PROJECT_VERSION}")
target_link_options(pairgate_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(pairgate_python PROPERTIES OUTPUT_NAME _native)

if(SKBUILD)
  install(TARGETS pairgate_python DESTINATION pairgate)
  return()
endif()

# With build/python on PYTHONPATH, the package works without being installed.
set(package ${PROJECT_BINARY_DIR}/python/pairgate)
set_target_properties(pairgate_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS pairgate/*.py)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
