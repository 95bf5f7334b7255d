bocage_library(
  imaging
  PUBLIC bocage_core
  PRIVATE OpenCV::imgproc PkgConfig::turbojpeg PkgConfig::vips)
