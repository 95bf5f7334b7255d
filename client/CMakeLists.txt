bocage_library(
  client
  PUBLIC bocage_core bocage_proto
  PRIVATE bocage_rpc)
