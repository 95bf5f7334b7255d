#include "tests/support/scratch.h"

#include <cstdlib>
#include <stdexcept>

#include "cli/files.h"
#include "imaging/encode.h"
#include "tests/support/pictures.h"

namespace bocage::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "bocage-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  root_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::Write(const std::string& relative, std::string_view bytes) const {
  const Status written = cli::WriteFile(root_ / relative, bytes);
  if (!written.ok()) throw std::runtime_error(written.ToString());
  return root_ / relative;
}

std::string Scratch::WriteShapes(const std::string& relative, int each, uint64_t seed) const {
  for (const std::string_view shape : kShapes) {
    for (int i = 0; i < each; ++i) {
      Write(fmt::format("{}/{}/{}.png", relative, shape, i), ShapePng(shape, seed * 1000 + i));
    }
  }
  return root_ / relative;
}

std::string ShapePng(std::string_view name, uint64_t seed) {
  Random random = Seeded(seed);
  return imaging::EncodePng(Shape(name, 64, random));
}

}  // namespace bocage::test
