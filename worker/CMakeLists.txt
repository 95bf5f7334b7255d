bocage_library(
  worker
  PUBLIC bocage_core bocage_proto
  PRIVATE bocage_imaging bocage_monitoring bocage_onnx bocage_rpc)
