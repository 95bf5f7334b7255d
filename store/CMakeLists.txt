bocage_library(
  store
  PUBLIC bocage_core bocage_proto
  PRIVATE RocksDB::rocksdb-shared)
