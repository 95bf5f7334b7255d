# A project of its own, which scripts/fuzz builds: it needs Clang, and only a part of the tree.
cmake_minimum_required(VERSION 3.25)
file(GLOB targets CONFIGURE_DEPENDS *.cc)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  # The main build only tells the linter how to read these files.
  add_library(bocage_fuzz_targets OBJECT EXCLUDE_FROM_ALL ${targets})
  bocage_configure(bocage_fuzz_targets)
  target_link_libraries(bocage_fuzz_targets PRIVATE bocage_cli)
  return()
endif()

project(BocageFuzz LANGUAGES C CXX)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../)
include(${root}cmake/Dependencies.cmake)
include(${root}cmake/Unity.cmake)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(annotations REQUIRED IMPORTED_TARGET libxml-2.0 yaml-0.1)

set(CMAKE_CXX_STANDARD 20)
include_directories(${root} ${PROJECT_BINARY_DIR})
link_libraries(
  absl::flat_hash_map absl::statusor absl::strings fmt::fmt hwy::hwy hwy::hwy_contrib JPEG::JPEG OpenCV::imgproc
  OpenSSL::Crypto PkgConfig::annotations PkgConfig::glib PkgConfig::turbojpeg PNG::PNG protobuf::libprotobuf)

# Messages are not what is tested, and so have no sanitizers.
set(schemas bocage/storage/v1/records bocage/v1/common bocage/v1/images)
list(TRANSFORM schemas APPEND .pb.cc OUTPUT_VARIABLE messages)
list(TRANSFORM schemas APPEND .proto)
list(TRANSFORM schemas PREPEND ${root}proto/)
add_custom_command(
  OUTPUT ${messages}
  COMMAND protobuf::protoc -I ${root}proto --cpp_out=. ${schemas}
  DEPENDS ${schemas})
add_library(messages STATIC ${messages})
target_compile_definitions(messages PUBLIC NDEBUG)

# Nor is the reading of a file. The linker drops the rest, so what that calls need not be built.
add_library(files STATIC ${root}cli/files.cc)
target_compile_options(files PRIVATE -ffunction-sections)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}core/*.cc)
list(FILTER sources EXCLUDE REGEX "_learning\\.cc$")
foreach(
  name IN
  ITEMS cli/annotations/box_list cli/annotations/coco cli/annotations/layout cli/annotations/placement
        cli/annotations/readers cli/annotations/voc cli/annotations/yolo cli/annotations/yolo_settings
        cli/input/csv cli/input/folder_labels cli/input/image_file cli/input/image_list cli/text engine/image
        imaging/bare imaging/encode imaging/formats imaging/jpeg imaging/preflight imaging/vips_module
        rpc/names tests/support/anchored_scene tests/support/copies tests/support/pictures)
  list(APPEND sources ${root}${name}.cc)
endforeach()
list(APPEND sources ${targets})

add_executable(bocage_fuzz ${sources})
bocage_unite(bocage_fuzz)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(bocage_fuzz PRIVATE -O1 -gline-tables-only -Wno-deprecated-declarations
                                           ${sanitizers})
target_compile_definitions(bocage_fuzz PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(bocage_fuzz PRIVATE -march=haswell -maes)
endif()
target_link_options(bocage_fuzz PRIVATE ${sanitizers} LINKER:--as-needed,--gc-sections)
target_link_libraries(bocage_fuzz files messages)
