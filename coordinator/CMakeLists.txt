bocage_library(
  coordinator
  SOURCES catalog.cc
          classifier.cc
          coordinator.cc
          library/additions.cc
          library/library.cc
          library/pictures.cc
          library/records.cc
          library/roster.cc
          library/shelf.cc
          search/duplicates.cc
          search/kin.cc
          search/search.cc
          search/signature_search.cc
          search/subject.cc
          services/image_service.cc
          services/model_service.cc
          services/recognition_service.cc
          services/search_service.cc
          services/task_service.cc
          services/training_service.cc
          thread_pool.cc
          training/anchored_plan.cc
          training/estimate.cc
          training/lease_board.cc
          training/paper_plan.cc
          training/plan.cc
          training/run_input.cc
          training/trainer.cc
  PUBLIC bocage_store
  PRIVATE absl::flat_hash_map absl::flat_hash_set bocage_imaging bocage_rpc spdlog::spdlog)
