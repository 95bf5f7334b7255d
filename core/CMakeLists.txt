bocage_library(
  core
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings hwy::hwy hwy::hwy_contrib absl::flat_hash_map OpenCV::imgproc OpenSSL::Crypto)

# In the builds of scripts/sanitize, these checks would keep a kernel's vectors out of registers and
# make training many times slower. Its loads and stores are still held to their bounds.
get_target_property(sources bocage_core SOURCES)
foreach(source IN LISTS sources)
  file(STRINGS ${source} is_kernel REGEX HWY_TARGET_INCLUDE)
  if(is_kernel AND CMAKE_BUILD_TYPE STREQUAL Checked)
    set_source_files_properties(
      ${source} PROPERTIES COMPILE_FLAGS "-O2 -fno-sanitize-address-use-after-scope \
-fno-sanitize=alignment,null,object-size,thread,vptr")
  endif()
endforeach()
