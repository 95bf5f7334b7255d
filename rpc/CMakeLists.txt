bocage_library(
  rpc
  PUBLIC bocage_core bocage_proto
  PRIVATE gRPC::grpc++_reflection)
