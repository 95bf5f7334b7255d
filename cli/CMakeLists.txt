pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(xml REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

bocage_library(
  cli
  PUBLIC bocage_client bocage_coordinator bocage_worker nlohmann_json::nlohmann_json
  PRIVATE bocage_console bocage_imaging absl::synchronization CLI11::CLI11 PkgConfig::glib
          PkgConfig::xml PkgConfig::yaml $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)
set_source_files_properties(flags/command_line.cc PROPERTIES COMPILE_DEFINITIONS
                                                       BOCAGE_VERSION="${PROJECT_VERSION}")

add_executable(bocage main.cc)
bocage_configure(bocage)
target_link_libraries(bocage PRIVATE bocage_cli)
