pkg_check_modules(pixbuf REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0)

# The module of vips_module.h. It uses headers of core, but none of its code.
set(module_sources heif.cc levels.cc loaders.cc tiff.cc tones.cc vips.cc vips_entry.cc)
add_library(bocage_vips MODULE ${module_sources} formats.cc)
bocage_configure(bocage_vips)
target_include_directories(bocage_vips SYSTEM PRIVATE
                           $<TARGET_PROPERTY:absl::status,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(bocage_vips PRIVATE PkgConfig::gmodule PkgConfig::heif PkgConfig::pixbuf
                                          PkgConfig::vips TIFF::TIFF)
target_link_options(bocage_vips PRIVATE LINKER:--no-undefined)
set_target_properties(bocage_vips PROPERTIES OUTPUT_NAME bocage-vips CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
list(REMOVE_ITEM sources ${module_sources})
bocage_library(
  imaging
  SOURCES ${sources}
  PUBLIC bocage_core
  PRIVATE ${CMAKE_DL_LIBS} JPEG::JPEG OpenCV::imgproc PkgConfig::turbojpeg PNG::PNG)
add_dependencies(bocage_imaging bocage_vips)
