bocage_library(
  console
  PUBLIC bocage_monitoring bocage_rpc
  PRIVATE PkgConfig::httplib)
