bocage_library(
  core
  SOURCES base/digest.cc
          base/picture.cc
          codes/code_tree.cc
          codes/pixel_coder.cc
          forest/entropy.cc
          forest/model.cc
          forest/paper/arrangement.cc
          forest/paper/forest.cc
          forest/paper/grower.cc
          forest/paper/pixel_set.cc
          forest/paper/staircase.cc
          forest/paper/tree.cc
          forest/pools.cc
          index/histogram_index.cc
          signature/binarisation.cc
          signature/histogram.cc
          signature/pyramid.cc
          signature/signature.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings hwy::hwy OpenSSL::Crypto)
