bocage_library(
  engine
  PUBLIC absl::flat_hash_map absl::flat_hash_set bocage_imaging bocage_log bocage_onnx bocage_store)
