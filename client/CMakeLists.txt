bocage_library(
  client
  SOURCES client.cc
  PUBLIC bocage_core bocage_proto
  PRIVATE bocage_rpc)
