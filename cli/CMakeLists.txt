find_library(LIBCSV csv REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)

bocage_library(
  cli
  PUBLIC bocage_client bocage_coordinator bocage_worker nlohmann_json::nlohmann_json
  PRIVATE bocage_console bocage_imaging CLI11::CLI11 PkgConfig::glib ${LIBCSV})
set_source_files_properties(flags/command_line.cc PROPERTIES COMPILE_DEFINITIONS
                                                       BOCAGE_VERSION="${PROJECT_VERSION}")

add_executable(bocage main.cc)
bocage_configure(bocage)
target_link_libraries(bocage PRIVATE bocage_cli)
