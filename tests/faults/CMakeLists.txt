# Loaded into the binary under test, ahead of any sanitizer's runtime.
add_library(faulty_disk MODULE preload.cc)
add_library(no_ipv6 MODULE no_ipv6.cc)
foreach(module faulty_disk no_ipv6)
  bocage_configure(${module})
  target_compile_options(${module} PRIVATE -fno-sanitize=all -O1)
  target_link_options(${module} PRIVATE -fno-sanitize=all)
  add_dependencies(bocage_tests ${module})
endforeach()
