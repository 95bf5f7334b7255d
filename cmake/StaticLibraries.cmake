# Links the large C++ libraries statically, from Debian's archives. As sixty shared libraries, they
# take most of a short command's time. OpenSSL and the image codecs stay shared, so that the
# system's security updates reach them.
cmake_path(REPLACE_EXTENSION OPENCV_CORE .a OUTPUT_VARIABLE opencv_core)
cmake_path(REPLACE_EXTENSION OPENCV_IMGPROC .a OUTPUT_VARIABLE opencv_imgproc)
cmake_path(GET opencv_core PARENT_PATH archives)
cmake_dependent_option(
  BOCAGE_STATIC_LIBRARIES "Link Abseil, gRPC, OpenCV, Protobuf and RocksDB statically" ON
  "PROJECT_IS_TOP_LEVEL;CMAKE_BUILD_TYPE STREQUAL Release;EXISTS ${archives}/lapack/liblapack.a" OFF)
if(NOT BOCAGE_STATIC_LIBRARIES)
  return()
endif()

# The Debian packages whose code the program then holds, and whose licences go with it.
set(BOCAGE_STATIC_PACKAGES libabsl-dev libblas-dev libgrpc-dev liblapack-dev libopencv-core-dev
                           libprotobuf-dev librocksdb-dev)
list(JOIN BOCAGE_STATIC_PACKAGES "\n" lines)
file(WRITE ${PROJECT_BINARY_DIR}/static-packages.txt "${lines}\n")

# Their CMake packages name only the shared libraries.
get_directory_property(targets IMPORTED_TARGETS)
list(FILTER targets INCLUDE REGEX "^(absl|gRPC|protobuf|re2|RocksDB)::")
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "SHARED|UNKNOWN")
    get_target_property(library ${target} LOCATION)
    string(REGEX REPLACE "\\.so[.0-9]*$" .a archive ${library})
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_RELEASE ${archive})
  endif()
endforeach()
target_link_libraries(RocksDB::rocksdb-shared INTERFACE bz2 lz4 snappy z zstd)
add_link_options(LINKER:--gc-sections)

# OpenCV wants a BLAS that we never call. The system's may be OpenBLAS, whose threads spin at every
# start. This is for the program alone, as a benchmark's peer must keep the quick one.
set(static ${opencv_imgproc} ${opencv_core} ${archives}/lapack/liblapack.a
           ${archives}/blas/libblas.a -l:libgfortran.so.5 -l:libGLX.so.0 tbb z)
set(is_program $<STREQUAL:$<TARGET_PROPERTY:NAME>,bocage>)
set_property(TARGET OpenCV::imgproc PROPERTY INTERFACE_LINK_LIBRARIES
             "$<IF:${is_program},${static},${OPENCV_IMGPROC};${OPENCV_CORE}>")
