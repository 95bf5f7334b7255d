// Writes a made-up task of 1,000 classes, to measure training with: each class is a picture of
// random blobs, and each of its images a random window on that picture.
//
//   bocage_make_classes OUT
#include <cstdio>
#include <exception>

#include "cli/files.h"
#include "imaging/encode.h"
#include "tests/support/pictures.h"

namespace bocage {
namespace {

Status MakeClasses(const std::string& out) {
  constexpr int kClasses = 1000;
  constexpr int kTraining = 10;
  constexpr int kTesting = 2;
  constexpr int kSide = 160;
  for (int label = 0; label < kClasses; ++label) {
    Random random = test::Seeded(label);
    const imaging::DecodedImage whole = {test::Blobs(kSide, kSide, 3, random), kSide, kSide};
    for (int i = 0; i < kTraining + kTesting; ++i) {
      const int side = random.Between(kSide * 2 / 3, kSide);
      const int left = random.Between(0, kSide - side);
      const int top = random.Between(0, kSide - side);
      ASSIGN_OR_RETURN(const Picture window, imaging::Cut(whole, {left, top, side, side}));
      RETURN_IF_ERROR(cli::WriteFile(
          fmt::format("{}/{}/{:04}/{}.png", out, i < kTraining ? "train" : "test", label, i),
          imaging::EncodePng(window)));
    }
  }
  return OkStatus();
}

}  // namespace
}  // namespace bocage

int main(int argc, char** argv) try {
  const bocage::Status status = argc == 2
                                    ? bocage::MakeClasses(argv[1])
                                    : absl::InvalidArgumentError("usage: bocage_make_classes OUT");
  if (!status.ok()) fmt::print(stderr, "{}\n", bocage::MessageOf(status));
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
