#include "tests/reference/codes.h"

#include <algorithm>
#include <cstdlib>

namespace bocage::reference {

Picture ToGrey(const Picture& colour) {
  Picture grey(colour.width, colour.height);
  for (size_t i = 0; i < grey.pixels.size(); ++i) {
    const uint8_t* rgb = &colour.pixels[3 * i];
    grey.pixels[i] = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) / 256;
  }
  return grey;
}

Picture CodePixels(const CodeTree& tree, const Picture& grey) {
  using enum CodeTree::Comparison;
  Picture codes(grey.width, grey.height);
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) {
      size_t node = 0;
      while (node < tree.questions.size()) {
        const CodeTree::Question question = tree.questions[node];
        const int neighbour =
            grey.Row(std::clamp(y + question.dy(), 0,
                                grey.height - 1))[std::clamp(x + question.dx(), 0, grey.width - 1)];
        const bool lighter = neighbour > grey.Row(y)[x] + tree.tolerance;
        const bool darker = neighbour < grey.Row(y)[x] - tree.tolerance;
        const bool no = (lighter && question.comparison != kNoDarker) ||
                        (darker && question.comparison != kNoLighter);
        node = 2 * node + (no ? 1 : 2);
      }
      codes.Row(y)[x] = node - tree.questions.size();
    }
  }
  return codes;
}

void FindEdges(const Picture& grey, Picture& directions, Picture& strengths) {
  directions = strengths = Picture(grey.width, grey.height);
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) {
      int gx = 0;
      int gy = 0;
      for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        const int level =
            grey.Row(std::clamp(y + dy, 0, grey.height - 1))[std::clamp(x + dx, 0, grey.width - 1)];
        gx += dx * (2 - dy * dy) * level;
        gy += dy * (2 - dx * dx) * level;
      }
      const int most = std::max(std::abs(gx), std::abs(gy));
      const int least = std::min(std::abs(gx), std::abs(gy));
      int direction = int{5 * least > most} + int{3 * least > 2 * most};
      if (std::abs(gy) > std::abs(gx)) direction = 4 - direction;
      if (gx < 0) direction = 8 - direction;
      if (gy < 0) direction = 16 - direction;
      directions.Row(y)[x] = direction % 16;
      strengths.Row(y)[x] = std::min(255, (most + 3 * least / 8) / 4);
    }
  }
}

}  // namespace bocage::reference
