set(records bocage/storage/v1/records bocage/v1/common)
set(services bocage/cluster/v1/tasks bocage/v1/images bocage/v1/models
             bocage/v1/recognition bocage/v1/search bocage/v1/training)

set(schemas ${records} ${services})
list(TRANSFORM schemas APPEND .proto)

function(generate schema extension)
  set(outputs ${schema}.${extension}.cc ${schema}.${extension}.h)
  list(TRANSFORM outputs PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I . ${ARGN} ${schema}.proto
    DEPENDS ${schemas}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating ${schema}.${extension}.cc")
  set(generated ${generated} ${outputs} PARENT_SCOPE)
endfunction()

foreach(schema IN LISTS records services)
  generate(${schema} pb --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
endforeach()
foreach(schema IN LISTS services)
  generate(${schema} grpc.pb --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
           --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
endforeach()

add_library(bocage_proto STATIC ${generated})
target_include_directories(bocage_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bocage_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
target_compile_options(bocage_proto PRIVATE $<$<CONFIG:Release>:-O1>)
