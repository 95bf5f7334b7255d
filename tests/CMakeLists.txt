include(GoogleTest)

# Made-up inputs and plain references, which the benchmarks use too.
bocage_library(
  reference
  SOURCES reference/anchored.cc
          reference/codes.cc
          reference/copies.cc
          reference/paper.cc
          reference/signature.cc
          reference/strings.cc
          support/anchored_scene.cc
          support/pictures.cc
  PUBLIC bocage_core)
target_compile_options(bocage_reference PRIVATE -fno-tree-vectorize)

add_executable(
  bocage_tests
  cli/image_files_test.cc
  cli/text_test.cc
  coordinator/images_test.cc
  coordinator/lease_board_test.cc
  coordinator/recognition_test.cc
  coordinator/search_test.cc
  coordinator/service_test.cc
  coordinator/task_test.cc
  core/anchored_forest_test.cc
  core/anchored_kernels_test.cc
  core/codes_test.cc
  core/copies_test.cc
  core/landmarks_test.cc
  core/paper_forest_test.cc
  core/paper_query_test.cc
  core/sampling_test.cc
  core/signature_test.cc
  core/similar_test.cc
  core/strings_test.cc
  imaging/decode_test.cc
  store/store_test.cc
  support/process.cc
  support/scratch.cc
  system/bad_input_test.cc
  system/cluster_test.cc
  system/commands_test.cc
  system/models_test.cc
  system/search_commands_test.cc
  worker/sharing_test.cc)
bocage_configure(bocage_tests)
target_compile_options(bocage_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(bocage_tests PRIVATE BOCAGE_BINARY="$<TARGET_FILE:bocage>")
target_link_libraries(
  bocage_tests PRIVATE bocage_cli bocage_imaging bocage_reference bocage_rpc GTest::gmock_main
                       hwy::hwy PkgConfig::vips)
add_dependencies(bocage_tests bocage)
gtest_discover_tests(bocage_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
