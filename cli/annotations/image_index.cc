#include "cli/annotations/image_index.h"

#include <glib.h>

#include <algorithm>
#include <memory>
#include <tuple>
#include <vector>

#include "cli/annotations/layout.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// One spelling for the names that Windows or macOS would take for the same.
std::filesystem::path Folded(std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (g_utf8_validate(name.c_str(), -1, nullptr) == FALSE) return name;
  using Text = std::unique_ptr<gchar, void (*)(gpointer)>;
  const Text lower(g_utf8_casefold(name.c_str(), -1), g_free);
  return Text(g_utf8_normalize(lower.get(), -1, G_NORMALIZE_NFC), g_free).get();
}

int SharedFirstNames(const std::filesystem::path& a, const std::filesystem::path& b) {
  return static_cast<int>(std::distance(a.begin(), std::ranges::mismatch(a, b).in1));
}

int SharedLastNames(std::filesystem::path a, std::filesystem::path b) {
  int count = 0;
  for (; a.has_filename() && a.filename() == b.filename(); ++count) {
    a = a.parent_path();
    b = b.parent_path();
  }
  return count;
}

}  // namespace

ImageIndex::ImageIndex(const std::filesystem::path& root, std::span<const ImageFile> images)
    : root_(FullPath(root)) {
  for (size_t i = 0; i < images.size(); ++i) {
    const std::filesystem::path path = FullPath(images[i].path);
    const std::filesystem::path folded = Folded(path);
    by_stem_.emplace(folded.stem(), Entry{i, path, folded});
    folders_.insert(path.parent_path());
  }
}

bool ImageIndex::HasStemOf(const std::filesystem::path& file) const {
  return by_stem_.contains(Folded(file.stem()));
}

StatusOr<ImageIndex::Match> ImageIndex::Find(const WrittenScene& scene) const {
  namespace fs = std::filesystem;
  const fs::path folder = FullPath(scene.file).parent_path();
  const bool is_beside = scene.has_own_file && folders_.contains(folder);
  const Subset subset = SubsetOfPath(folder.lexically_relative(root_));
  const Subset named_subset = scene.has_own_file ? subset : SubsetOfName(scene.file);
  for (const std::string& written : scene.image_names) {
    const fs::path name = Folded(written);
    const fs::path as_written = FullPath(folder / written);
    std::multimap<std::tuple<bool, int, int, bool, bool, bool>, const Entry*, std::greater<>>
        ranked;
    // A name may lack its extension, and yet have a dot.
    for (const std::string stem : std::set{name.stem(), name.filename()}) {
      for (auto [next, end] = by_stem_.equal_range(stem); next != end; ++next) {
        const auto& [index, path, folded] = next->second;
        const Subset its_subset = SubsetOfPath(path.parent_path().lexically_relative(root_));
        const bool is_elsewhere =
            (is_beside && path.parent_path() != folder) ||
            (subset != its_subset && subset != Subset::kNone && its_subset != Subset::kNone);
        if (is_elsewhere && path != as_written) continue;
        ranked.emplace(std::tuple(path == as_written,
                                  SharedLastNames(name.parent_path(), folded.parent_path()),
                                  SharedFirstNames(folder, path), its_subset == named_subset,
                                  name.filename() == folded.filename(),
                                  fs::path(written).stem() == path.stem()),
                       &next->second);
      }
    }
    if (ranked.empty()) continue;
    const auto best = ranked.begin();
    if (ranked.count(best->first) == 1) return Match{best->second->index, std::get<1>(best->first)};
    return Error(Code::kInvalidArgument, "the image could be {} or {}", AsText(best->second->path),
                 AsText(std::next(best)->second->path));
  }
  const fs::path name = scene.image_names.front();
  return Error(Code::kNotFound, "the image {} is missing",
               AsText(scene.has_own_file ? name.stem() : name));
}

}  // namespace bocage::cli
