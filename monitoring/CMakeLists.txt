bocage_library(
  monitoring
  PUBLIC bocage_core bocage_rpc
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib prometheus-cpp::core spdlog::spdlog)
