#include "tests/reference/codes.h"

#include <algorithm>

namespace bocage::reference {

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

}  // namespace bocage::reference
