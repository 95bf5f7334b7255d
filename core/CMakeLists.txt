bocage_library(
  core
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings hwy::hwy OpenSSL::Crypto)
