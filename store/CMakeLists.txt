bocage_library(
  store
  SOURCES collection_store.cc database.cc folder_lock.cc image_store.cc model_store.cc run_store.cc
  PUBLIC bocage_core bocage_proto
  PRIVATE RocksDB::rocksdb-shared)
