bocage_library(
  onnx
  PUBLIC bocage_core
  PRIVATE bocage_records nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
