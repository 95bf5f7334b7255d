# Apart, as only servers check tokens, and the client's archive has no code of core.
bocage_library(
  tokens
  SOURCES tokens.cc
  PUBLIC bocage_core)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
list(REMOVE_ITEM sources tokens.cc)
bocage_library(
  rpc
  SOURCES ${sources}
  PUBLIC bocage_core bocage_proto bocage_tokens
  PRIVATE gRPC::grpc++_reflection)
