cmake_minimum_required(VERSION 3.25)
project(
  Bocage
  VERSION 0.1.0
  DESCRIPTION "Learns to recognise and locate your own objects, and finds similar images"
  LANGUAGES C CXX)

include(CMakeDependentOption)
option(BOCAGE_BUILD_TESTS "Build the tests" OFF)
cmake_dependent_option(BOCAGE_BUILD_BENCHMARKS "Build the benchmarks too" ON BOCAGE_BUILD_TESTS OFF)
option(BOCAGE_WERROR "Treat compiler warnings as errors" OFF)
option(BOCAGE_UNITY_BUILD "Compile each folder as one unit: quicker once, slower after an edit" OFF)

include(cmake/Unity.cmake)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/StaticLibraries.cmake)

foreach(folder core proto imaging onnx store rpc http monitoring engine coordinator worker client console cli)
  add_subdirectory(${folder})
endforeach()

if(BOCAGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BOCAGE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

include(cmake/Packaging.cmake)
