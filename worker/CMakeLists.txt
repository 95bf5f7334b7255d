bocage_library(
  worker
  SOURCES anchored_jobs.cc jobs.cc material_cache.cc paper_jobs.cc shared_work.cc worker.cc
  PUBLIC bocage_core bocage_proto
  PRIVATE bocage_imaging bocage_rpc spdlog::spdlog)
