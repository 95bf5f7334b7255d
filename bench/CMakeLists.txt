bocage_library(
  bench
  SOURCES line_chart.cc served.cc simulation.cc support.cc
  PUBLIC bocage_cli bocage_imaging bocage_reference)

# Defines the program bocage_NAME, which also links the libraries that follow.
function(bocage_benchmark name)
  add_executable(bocage_${name} ${name}.cc)
  bocage_configure(bocage_${name})
  target_link_libraries(bocage_${name} PRIVATE bocage_bench ${ARGN})
endfunction()

bocage_benchmark(collection_scale)
bocage_benchmark(fit_projection OpenCV::imgproc)
bocage_benchmark(indexing_scaling)
bocage_benchmark(kernels benchmark::benchmark hwy::hwy)
bocage_benchmark(keypoint_speed)
bocage_benchmark(load)
bocage_benchmark(make_classes)
bocage_benchmark(signature_figures)
bocage_benchmark(similar_quality)
bocage_benchmark(similar_scale faiss)
bocage_benchmark(worker_scaling)

# A peer. dlib picks its vector instructions when it is compiled.
add_executable(bocage_hog_detector peers/hog_detector.cc)
bocage_configure(bocage_hog_detector)
target_compile_options(bocage_hog_detector PRIVATE -march=native -ffp-contract=fast)
target_link_libraries(bocage_hog_detector PRIVATE blas dlib lapack)
