# The descriptors in the binary lack the comments that the OpenAPI file needs.
set(descriptors ${CMAKE_CURRENT_BINARY_DIR}/descriptors.pb)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/bocage/v1/*.proto)
add_custom_command(
  OUTPUT ${descriptors}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_imports --include_source_info
          --descriptor_set_out=${descriptors} ${protos}
  DEPENDS ${protos})

add_executable(write_openapi write_openapi.cc ${descriptors})
bocage_configure(write_openapi)
target_compile_options(write_openapi PRIVATE -O0)
target_link_libraries(write_openapi PRIVATE bocage_console nlohmann_json::nlohmann_json)

set(openapi ${PROJECT_SOURCE_DIR}/console/openapi.json)
add_custom_target(openapi COMMAND write_openapi ${descriptors} > ${openapi})
add_test(
  NAME OpenApi.TheCommittedFileIsCurrent
  COMMAND sh -c [["$0" "$1" | diff "$2" - || ! echo "Run: cmake --build build --target openapi"]]
          $<TARGET_FILE:write_openapi> ${descriptors} ${openapi})

# The page is tested in Chromium.
add_test(
  NAME Console.HasItsBrowserDriver
  COMMAND sh -c "[ node_modules/.package-lock.json -nt package-lock.json ] ||
                 npm ci --ignore-scripts --no-audit --no-fund"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME Console.ReadsFolders COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/folders.test.js)
add_test(NAME Console.PlansUploads COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/plan.test.js)
set_tests_properties(Console.HasItsBrowserDriver PROPERTIES FIXTURES_SETUP browser_driver)
foreach(part boxes console duplicates images indexing train try upload)
  set(test Console.WorksInChromium/${part})
  add_test(NAME ${test} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${part}.test.js)
  set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED browser_driver TIMEOUT 300
                                          ENVIRONMENT BOCAGE=$<TARGET_FILE:bocage>)
endforeach()
