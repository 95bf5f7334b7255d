pkg_check_modules(pixbuf REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0)

bocage_library(
  imaging
  PUBLIC bocage_core
  PRIVATE JPEG::JPEG OpenCV::imgproc PkgConfig::heif PkgConfig::pixbuf PkgConfig::turbojpeg
          PkgConfig::vips PNG::PNG TIFF::TIFF)
