bocage_library(
  rpc
  SOURCES names.cc transport.cc
  PUBLIC bocage_core bocage_proto
  PRIVATE gRPC::grpc++_reflection)
