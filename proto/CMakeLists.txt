file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)
list(TRANSFORM schemas REPLACE "\\.proto$" "" OUTPUT_VARIABLE stems)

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

foreach(stem IN LISTS stems)
  generate(${stem} pb --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
  file(STRINGS ${stem}.proto services REGEX "^service ")
  if(services)
    generate(${stem} grpc.pb --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
             --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
endforeach()

# The store's records and ONNX's messages are a library of their own, which needs no gRPC.
set(records ${generated})
list(FILTER records INCLUDE REGEX "/bocage/(onnx|storage)/v1/")
list(REMOVE_ITEM generated ${records})
add_library(bocage_records STATIC ${records})
add_library(bocage_proto STATIC ${generated})
target_link_libraries(bocage_proto PUBLIC gRPC::grpc++)

foreach(library bocage_records bocage_proto)
  target_include_directories(${library} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${library} PUBLIC protobuf::libprotobuf)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
