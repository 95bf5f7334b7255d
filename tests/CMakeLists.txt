include(GoogleTest)

# Made-up inputs and plain references, which the benchmarks use too.
bocage_library(
  reference
  SOURCES reference/anchored.cc
          reference/codes.cc
          reference/convnet.cc
          reference/detection.cc
          reference/fisher.cc
          reference/keypoints.cc
          reference/paper.cc
          reference/signature.cc
          reference/strings.cc
          support/anchored_scene.cc
          support/copies.cc
          support/pictures.cc
  PUBLIC bocage_core)
target_compile_options(bocage_reference PRIVATE -fno-tree-vectorize)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cc)
file(GLOB fixtures CONFIGURE_DEPENDS fixtures/*.cc)
add_executable(bocage_tests ${tests} ${fixtures} ../imaging/vips.cc)
bocage_configure(bocage_tests)
target_compile_options(bocage_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(
  bocage_tests PRIVATE bocage_cli bocage_imaging bocage_reference GTest::gmock_main httplib::httplib
                       hwy::hwy OpenCV::imgproc PkgConfig::gmodule PkgConfig::heif PkgConfig::vips TIFF::TIFF)
add_dependencies(bocage_tests bocage)
set(BOCAGE_TEST_SECONDS 300 CACHE STRING "How long one of the C++ tests may take")
gtest_discover_tests(bocage_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT ${BOCAGE_TEST_SECONDS} LABELS cpp)

# Tests that are not GoogleTest's have folders of their own.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
