#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bocage::test {

// A temporary folder that goes with the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& relative) const { return root_ / relative; }

  // Returns the file's whole path.
  std::string Write(const std::string& relative, std::string_view bytes) const;

  // Fills a folder with a sub-folder for each of kShapes, and returns its path.
  std::string WriteShapes(const std::string& relative, int each, uint64_t seed) const;

 private:
  std::filesystem::path root_;
};

std::string ShapePng(std::string_view name, uint64_t seed);

}  // namespace bocage::test
