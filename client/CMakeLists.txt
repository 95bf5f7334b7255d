bocage_library(
  client
  PUBLIC bocage_core bocage_proto
  PRIVATE bocage_rpc)

# Other projects see every header as <bocage/NAME.h>, so that ours cannot shadow a `core/` or
# `client/` of theirs.
foreach(header client/client.h core/base/reason.h core/base/status.h rpc/credentials.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX REPLACE "#include \"(client|core/base|rpc)/" "#include \"bocage/" text "${text}")
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT include/bocage/${name} CONTENT "@text@" @ONLY)
endforeach()

# And they link one archive, which has none of the algorithms and needs none of their libraries.
add_library(bocage_client_archive STATIC $<TARGET_OBJECTS:bocage_client>
                                         $<TARGET_OBJECTS:bocage_rpc> $<TARGET_OBJECTS:bocage_proto>)
set_target_properties(bocage_client bocage_rpc bocage_proto PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(Bocage::client ALIAS bocage_client_archive)
set_target_properties(bocage_client_archive PROPERTIES OUTPUT_NAME bocage EXPORT_NAME client
                                                       LINKER_LANGUAGE CXX)
target_compile_features(bocage_client_archive INTERFACE cxx_std_20)
target_include_directories(
  bocage_client_archive INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
                                  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/proto>
                                  $<INSTALL_INTERFACE:include>)
target_link_libraries(
  bocage_client_archive INTERFACE absl::cord absl::status absl::statusor absl::strings fmt::fmt
                                  gRPC::grpc++ gRPC::grpc++_reflection protobuf::libprotobuf)
