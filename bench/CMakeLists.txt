add_executable(bocage_kernels kernels.cc)
bocage_configure(bocage_kernels)
target_link_libraries(bocage_kernels PRIVATE bocage_reference benchmark::benchmark hwy::hwy)
