bocage_library(
  imaging
  SOURCES decode.cc draw.cc encode.cc resize.cc vips.cc
  PUBLIC bocage_core
  PRIVATE OpenCV::imgproc PkgConfig::turbojpeg PkgConfig::vips)
