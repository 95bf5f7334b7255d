bocage_library(
  cli
  SOURCES commands/add.cc
          commands/classify.cc
          commands/duplicates.cc
          commands/evaluate.cc
          commands/images.cc
          commands/inspect.cc
          commands/models.cc
          commands/search.cc
          commands/serve.cc
          commands/train.cc
          evaluation.cc
          evaluation_page.cc
          files.cc
          flags/command_line.cc
          flags/parser.cc
          flags/recognition_flags.cc
          flags/search_flags.cc
          html.cc
          image_files.cc
          matches.cc
          model_summary.cc
          output.cc
          progress_bar.cc
          session.cc
          stored_files.cc
          text.cc
  PUBLIC bocage_client bocage_coordinator bocage_worker nlohmann_json::nlohmann_json
  PRIVATE bocage_imaging bocage_rpc CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(flags/command_line.cc PROPERTIES COMPILE_DEFINITIONS
                                                       BOCAGE_VERSION="${PROJECT_VERSION}")

add_executable(bocage main.cc)
bocage_configure(bocage)
target_link_libraries(bocage PRIVATE bocage_cli spdlog::spdlog)
