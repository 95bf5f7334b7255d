#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace bocage::fuzz {

struct Target {
  std::string_view name;
  // Parses the bytes and, if they are accepted, uses the result as the product would. Returns
  // whether they were.
  bool (*run)(std::string_view bytes);
  // Inputs that are accepted.
  std::vector<std::string> (*seeds)();
};

std::vector<Target> ModelTargets();
std::vector<Target> DetectorTargets();
std::vector<Target> BackboneTargets();
std::vector<Target> FeatureTargets();
std::vector<Target> InputTargets();
std::vector<Target> AnnotationTargets();

inline void Require(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

inline void RequireShare(float share) {
  Require(share >= 0 && share <= 1.001F, "a share is from 0 to 1");
}

}  // namespace bocage::fuzz
