bocage_library(
  cli
  SOURCES command_line.cc
          commands/add.cc
          commands/classify.cc
          commands/evaluate.cc
          commands/inspect.cc
          commands/models.cc
          commands/search.cc
          commands/serve.cc
          commands/train.cc
          evaluation.cc
          files.cc
          image_files.cc
          model_summary.cc
          output.cc
          progress_bar.cc
          report_page.cc
          session.cc
          text.cc
  PUBLIC bocage_client bocage_coordinator bocage_worker nlohmann_json::nlohmann_json
  PRIVATE bocage_imaging bocage_rpc CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(command_line.cc PROPERTIES COMPILE_DEFINITIONS
                                                       BOCAGE_VERSION="${PROJECT_VERSION}")

add_executable(bocage main.cc)
bocage_configure(bocage)
target_link_libraries(bocage PRIVATE bocage_cli spdlog::spdlog)
