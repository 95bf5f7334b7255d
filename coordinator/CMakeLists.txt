bocage_library(
  coordinator
  PUBLIC absl::flat_hash_map absl::flat_hash_set bocage_monitoring bocage_rpc bocage_store
  PRIVATE bocage_imaging)
