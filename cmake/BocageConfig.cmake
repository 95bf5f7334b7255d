# Defines Bocage::client for find_package(Bocage).
include(CMakeFindDependencyMacro)

find_dependency(Threads)
find_dependency(absl CONFIG)
find_dependency(fmt CONFIG)
find_dependency(gRPC CONFIG)

include(${CMAKE_CURRENT_LIST_DIR}/BocageTargets.cmake)
