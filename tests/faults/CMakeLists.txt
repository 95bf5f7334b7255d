# Loaded into the binary under test, ahead of any sanitizer's runtime.
add_library(faulty_disk MODULE preload.cc)
bocage_configure(faulty_disk)
target_compile_options(faulty_disk PRIVATE -fno-sanitize=all -O1)
target_link_options(faulty_disk PRIVATE -fno-sanitize=all)
set_target_properties(faulty_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(bocage_tests faulty_disk)
