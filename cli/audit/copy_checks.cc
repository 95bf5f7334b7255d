#include <algorithm>
#include <utility>

#include "cli/audit/checks.h"
#include "cli/matches.h"
#include "cli/progress_bar.h"
#include "core/base/partition.h"
#include "engine/search/training_copies.h"

namespace bocage::cli {
namespace {

// Joins the images that show one picture.
class Pictures {
 public:
  explicit Pictures(const StoredSet& set) : sets_(static_cast<int>(set.by_id.size())) {
    for (const auto& [id, file] : set.by_id) {
      numbers_[id] = static_cast<int>(images_.size());
      images_.push_back({file});
    }
  }

  // The first that is said of an image stays.
  void Join(const std::string& better, const std::string& lesser, std::string relation) {
    sets_.Join(numbers_.at(better), numbers_.at(lesser));
    std::string& detail = images_[numbers_.at(lesser)].detail;
    if (detail.empty()) detail = std::move(relation);
  }

  // In order of path, and within each the training images first.
  std::vector<Finding> WithSeveralImages() {
    std::map<int, Finding> by_root;
    for (int i = 0; i < std::ssize(images_); ++i)
      by_root[sets_.Find(i)].images.push_back(images_[i]);
    std::vector<Finding> pictures;
    for (auto& [root, picture] : by_root) {
      std::ranges::stable_sort(picture.images, {},
                               [](const auto& image) { return image.file->subset; });
      if (picture.images.size() > 1) pictures.push_back(std::move(picture));
    }
    return pictures;
  }

 private:
  std::map<std::string, int> numbers_;
  std::vector<Finding::Image> images_;
  Partition sets_;
};

// Whether the images differ in a word, of those that have one.
template <typename Word>
bool DifferIn(const Finding& finding, Word word) {
  std::set<std::string> words;
  for (const Finding::Image& image : finding.images) words.emplace(word(*image.file));
  return words.size() - words.count("") > 1;
}

// Copies in another set or under another label are reported as worse things.
bool RepeatsWithinClass(const Finding& group) {
  std::set<std::pair<Subset, std::string>> places;
  for (const Finding::Image& image : group.images)
    places.emplace(image.file->subset, DescribeLabels(*image.file));
  return places.size() < group.images.size();
}

// Unlike `duplicates`, this counts two links to one file, since a learner sees both.
Status CheckDuplicates(const StoredSet& set, Pictures& pictures, AuditReport& report) {
  ProgressBar progress("Finding duplicates");
  const auto show = [&](int checked, int total) { progress.Show(checked, total); };
  ASSIGN_OR_RETURN(const auto groups, set.client.FindDuplicates({}, show));
  for (const v1::DuplicateGroup& group : groups) {
    const std::string& best = group.members(0).image().id();
    Finding finding{.images = {{set.by_id.at(best), "best"}}};
    for (int i = 1; i < group.members_size(); ++i) {
      const std::string& id = group.members(i).image().id();
      finding.images.push_back({set.by_id.at(id), FormatRelation(group.members(i))});
      pictures.Join(best, id, finding.images.back().detail);
    }
    if (RepeatsWithinClass(finding))
      report.findings[Fault::kDuplicate].push_back(std::move(finding));
  }
  return OkStatus();
}

bool MayBeAnotherPicture(const v1::Duplication& duplication) {
  return std::ranges::any_of(duplication.changes(), [](int change) {
    return engine::kChangesOfAnotherPicture.Has(static_cast<Change>(change - 1));
  });
}

// An edited copy is no duplicate, but leaks as much as one. One with a caption or burnt highlights
// differs as a fixed camera's shots do. Unlike those, it has one such match, and that one's label.
Status JoinEditedCopies(const StoredSet& set, Pictures& pictures) {
  struct Pair {
    const ImageFile* better;
    const ImageFile* lesser;
    std::string relation;
  };
  std::vector<Pair> doubtful;
  std::map<const ImageFile*, std::set<const ImageFile*>> partners;
  const auto take = [&](const ImageFile& file, const v1::Match& match) {
    const v1::Duplication& found = match.duplication();
    if (found.relation() != v1::RELATION_EDITED) return;
    v1::DuplicateGroup::Member lesser;
    lesser.set_relation(found.relation());
    *lesser.mutable_changes() = found.changes();
    Pair pair{&file, set.by_id.at(match.image().id()), FormatRelation(lesser)};
    if (!found.query_is_better()) std::swap(pair.better, pair.lesser);
    if (!MayBeAnotherPicture(found))
      return pictures.Join(pair.better->id, pair.lesser->id, pair.relation);
    partners[pair.better].insert(pair.lesser);
    partners[pair.lesser].insert(pair.better);
    doubtful.push_back(std::move(pair));
  };

  std::vector<const ImageFile*> files;
  files.reserve(set.by_id.size());
  for (const auto& [id, file] : set.by_id) files.push_back(file);
  v1::SearchOptions options;
  options.set_k(4);
  options.mutable_duplicates()->set_widest(v1::RELATION_EDITED);
  ProgressBar progress("Finding edited copies");
  int done = 0;
  RETURN_IF_ERROR(set.SearchWithEach(files, options,
                                     [&](const ImageFile& file, const v1::SearchResult& result) {
                                       progress.Show(++done, std::ssize(files));
                                       for (const v1::Match& match : result.matches())
                                         take(file, match);
                                     }));
  for (const auto& [better, lesser, relation] : doubtful) {
    if (partners[better].size() == 1 && partners[lesser].size() == 1 &&
        DescribeLabels(*better) == DescribeLabels(*lesser)) {
      pictures.Join(better->id, lesser->id, relation);
    }
  }
  return OkStatus();
}

}  // namespace

Status CheckCopies(const StoredSet& set, AuditReport& report) {
  Pictures pictures(set);
  RETURN_IF_ERROR(CheckDuplicates(set, pictures, report));
  const bool is_divided = report.images.size() - report.images.count(Subset::kNone) > 1;
  if (!is_divided) report.unchecked[Fault::kLeak] = "there are no sets such as train/ and test/";
  if (report.classes.empty()) report.unchecked[Fault::kTwoLabels] = "there are no labels";
  if (!is_divided && report.classes.empty()) return OkStatus();

  RETURN_IF_ERROR(JoinEditedCopies(set, pictures));
  for (const Finding& picture : pictures.WithSeveralImages()) {
    if (DifferIn(picture, [](const ImageFile& file) { return SubsetName(file.subset); }))
      report.findings[Fault::kLeak].push_back(picture);
    if (DifferIn(picture, DescribeLabels)) report.findings[Fault::kTwoLabels].push_back(picture);
  }
  return OkStatus();
}

}  // namespace bocage::cli
