#pragma once

#include <string>
#include <string_view>

namespace bocage {

// An exported model: its bytes, and then those of the backbone that it names, if it names one.
struct ModelFile {
  // A file that has lost its end gives a model that fails to parse.
  static ModelFile Split(std::string_view file);
  std::string Join() const;

  std::string_view model;
  std::string_view backbone;
};

}  // namespace bocage
