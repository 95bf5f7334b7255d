#include "cli/duplicate_groups.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "cli/commands/batches.h"
#include "cli/stored_files.h"
#include "cli/temporary_folder.h"
#include "cli/text.h"
#include "coordinator/services/conversions.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

using Member = DuplicateGroup::Member;
using Members = std::vector<Member>;

fs::path PathOf(const Member& member) {
  return member.file != nullptr ? member.file->path : fs::path(FromText(member.Name()));
}

bool IsLink(const Member& member) {
  std::error_code error;
  return fs::is_symlink(PathOf(member), error);
}

// Equal for all the paths that lead to one file.
std::string IdentityOf(const Member& member) {
  struct stat state{};
  if (stat(PathOf(member).c_str(), &state) != 0) return "id " + member.Name();
  return fmt::format("file {} {}", state.st_dev, state.st_ino);
}

// The last release answers too, but with pictures that only look alike, and with no relations.
Status CheckRelation(v1::Relation relation) {
  if (relation != v1::RELATION_UNSPECIFIED) return OkStatus();
  return Error(Code::kFailedPrecondition,
               "the server is of an earlier release, which takes different pictures for "
               "duplicates; upgrade it");
}

// Drops the members that are not really second copies.
class FalseCopyFilter {
 public:
  // A server's images may well be on another machine, so there `drops_gone` is false.
  explicit FalseCopyFilter(bool drops_gone) : drops_gone_(drops_gone) {}

  // Keeps their order.
  void Apply(Members& members) {
    // What was stored of an overwritten file says nothing of what the file holds now.
    std::erase_if(members, [&](const Member& member) {
      if (member.file != nullptr || !HasChanged(member.found.image())) return false;
      changed_.insert(member.Name());
      return true;
    });
    for (Member& member : members) member.gone = member.file == nullptr && IsGone(member.Name());
    if (drops_gone_ && !std::ranges::all_of(members, &Member::gone)) {
      std::erase_if(members, [&](const Member& member) {
        if (member.gone) gone_.insert(member.Name());
        return member.gone;
      });
    }
    std::set<std::string> files;
    std::erase_if(members,
                  [&](const Member& member) { return !files.insert(IdentityOf(member)).second; });
  }

  void Report(Output& output) const {
    for (const std::string& name : changed_) {
      output.Note(
          fmt::format("Left out {}, which has changed since it was added; add it again.", name));
    }
    if (gone_.empty()) return;
    output.Note(fmt::format("Left out {}; `bocage search --copies` finds those too.",
                            Count(std::ssize(gone_), "stored copy whose file is gone",
                                  "stored copies whose files are gone")));
  }

 private:
  bool drops_gone_;
  std::set<std::string> changed_;
  std::set<std::string> gone_;
};

// On entry, `identical_to` is the id of any twin that the server put first, which may have been
// dropped since.
void NameTwins(Members& members) {
  std::map<std::string, const Member*> first_twins;
  for (Member& member : members) {
    v1::DuplicateGroup::Member& found = member.found;
    const std::string twins =
        found.identical_to().empty() ? found.image().id() : found.identical_to();
    const Member* first = first_twins.try_emplace(twins, &member).first->second;
    found.set_identical_to(first == &member ? "" : first->Name());
    if (first != &members.front()) continue;
    found.set_relation(first == &member ? v1::RELATION_UNSPECIFIED : v1::RELATION_IDENTICAL);
    found.clear_changes();
  }
}

// The others were compared only with the first, so none but a file of the same bytes can take its
// place. Returns whether the first, or such a file, is left.
bool DropFalseCopies(Members& members, FalseCopyFilter& false_copies) {
  const std::string best = members.front().found.image().file_sha256();
  // Links go last, so that the file itself is the one to stay.
  std::ranges::stable_partition(members, [](const Member& member) { return !IsLink(member); });
  false_copies.Apply(members);
  const auto first = std::ranges::find(
      members, best, [](const Member& member) { return member.found.image().file_sha256(); });
  if (first == members.end()) return false;
  std::rotate(members.begin(), first, first + 1);
  return true;
}

// `files` has those of the stored images that are to go by the paths that the user wrote, by id.
StatusOr<std::vector<DuplicateGroup>> GroupStored(
    const Client& client, const DuplicatesOptions& options,
    const std::map<std::string, const ImageFile*>& files, FalseCopyFilter& false_copies) {
  std::vector<DuplicateGroup> groups;
  v1::Filter filter = options.filter;
  // A later round groups anew the members of those groups that have lost their first.
  do {
    ProgressBar progress("Comparing");
    const auto show = [&](int checked, int total) { progress.Show(checked, total); };
    ASSIGN_OR_RETURN(const auto found, client.FindDuplicates(filter, show, options.widest));
    filter.clear_ids();
    for (const v1::DuplicateGroup& group : found) {
      Members members;
      for (const auto& member : group.members()) {
        if (!members.empty()) RETURN_IF_ERROR(CheckRelation(member.relation()));
        const auto file = files.find(member.image().id());
        members.push_back({member, file == files.end() ? nullptr : file->second});
      }
      const bool has_first = DropFalseCopies(members, false_copies);
      if (members.size() < 2) continue;
      if (has_first) {
        NameTwins(members);
        groups.push_back({std::move(members)});
      } else {
        for (const Member& member : members) filter.add_ids(member.found.image().id());
      }
    }
  } while (!filter.ids().empty());
  std::ranges::stable_sort(groups, std::greater(),
                           [](const DuplicateGroup& group) { return group.members.size(); });
  return groups;
}

// Makes a group for each file that the collection has copies of.
class FileChecker {
 public:
  explicit FileChecker(FalseCopyFilter& false_copies) : false_copies_(false_copies) {}

  Status Check(const ImageFile& file, const v1::SearchResult& result) {
    Member checked{.file = &file};
    Members stored = {checked};  // The file is here for now, to drop the other paths to it.
    std::set<std::string> lesser_ids;
    for (const v1::Match& match : result.matches()) {
      if (match.image().id() == file.Id()) continue;
      stored.push_back(MemberOf(match));
      if (match.duplication().query_is_better()) lesser_ids.insert(match.image().id());
    }
    false_copies_.Apply(stored);
    stored.erase(stored.begin());
    if (stored.empty()) return OkStatus();
    ++found_.files_with_copies;
    ASSIGN_OR_RETURN(*checked.found.mutable_image(), Describe(file));

    Members better;
    Members lesser;
    for (const Member& member : stored) {
      if (lesser_ids.contains(member.Name())) {
        if (MayFollow(member, checked)) lesser.push_back(member);
      } else if (MayFollow(checked, member)) {
        better.push_back(member);
      }
    }
    Members members = {checked};
    if (better.empty()) {
      members.insert(members.end(), lesser.begin(), lesser.end());
    } else {
      members = PairWithBest(std::move(checked), better);
    }
    if (members.size() > 1) AddGroup(file, std::move(members), stored);
    return OkStatus();
  }

  FoundDuplicates Take() && { return std::move(found_); }

 private:
  static Member MemberOf(const v1::Match& match) {
    Member member;
    *member.found.mutable_image() = match.image();
    member.found.set_relation(match.duplication().relation());
    *member.found.mutable_changes() = match.duplication().changes();
    return member;
  }

  static StatusOr<v1::Image> Describe(const ImageFile& file) {
    ASSIGN_OR_RETURN(const std::string content, ReadFile(file.path));
    ASSIGN_OR_RETURN(const imaging::DecodedImage image, imaging::DecodeImage(content));
    return coordinator::ToProto(engine::Image::Of(file.Id(), engine::RecordOf(content, image)));
  }

  // The closest of the better images, then the largest, and after it the checked file.
  static Members PairWithBest(Member checked, const Members& better) {
    Member best = std::ranges::min(better, {}, [](const Member& member) {
      const v1::Image& image = member.found.image();
      return std::pair(member.found.relation(), -int64_t{image.width()} * image.height());
    });
    checked.found.set_relation(best.found.relation());
    checked.found.mutable_changes()->Swap(best.found.mutable_changes());
    if (best.found.relation() == v1::RELATION_IDENTICAL)
      checked.found.set_identical_to(best.Name());
    best.found.clear_relation();
    return {std::move(best), std::move(checked)};
  }

  // Files that are both stored and checked could each be listed after the other, and both deleted.
  // A pair can close such a circle only if its lesser has been a first, and its first a lesser.
  bool MayFollow(const Member& lesser, const Member& first) const {
    return !firsts_.contains(IdentityOf(lesser)) || !lessers_.contains(IdentityOf(first));
  }

  void AddGroup(const ImageFile& file, Members members, const Members& stored) {
    DuplicateGroup& group = found_.groups.emplace_back(std::move(members), &file);
    for (const Member& member : group.members)
      (&member == &group.members.front() ? firsts_ : lessers_).insert(IdentityOf(member));
    for (const Member& member : stored) {
      if (std::ranges::count(group.members, member.Name(), &Member::Name) == 0)
        group.others.push_back(member.Name());
    }
  }

  FalseCopyFilter& false_copies_;
  FoundDuplicates found_;
  std::set<std::string> firsts_;
  std::set<std::string> lessers_;
};

StatusOr<FoundDuplicates> CheckFiles(const Client& client, std::span<const ImageFile> files,
                                     const DuplicatesOptions& options,
                                     FalseCopyFilter& false_copies, Output& output) {
  constexpr int kMaxCopies = 100;
  SearchOptions asked;
  asked.search.mutable_duplicates()->set_widest(options.widest);
  asked.search.set_k(kMaxCopies);
  *asked.search.mutable_filter() = options.filter;
  FileChecker checker(false_copies);
  const auto check = [&](const ImageFile& file, const StatusOr<v1::SearchResult>& result) {
    if (!result.ok()) return OkStatus();
    for (const v1::Match& match : result->matches())
      RETURN_IF_ERROR(CheckRelation(match.duplication().relation()));
    const Status checked = checker.Check(file, *result);
    if (!checked.ok()) output.Fail(WithContext(file.NameAndOrigin(), checked));
    return OkStatus();
  };
  RETURN_IF_ERROR(SearchWithFiles(client, files, asked, output, check));
  return std::move(checker).Take();
}

}  // namespace

StatusOr<FoundDuplicates> FindInCollection(const Client& client, std::span<const ImageFile> files,
                                           const DuplicatesOptions& options, const Common& common,
                                           Output& output) {
  FalseCopyFilter false_copies(/*drops_gone=*/common.server.empty());
  FoundDuplicates found;
  if (files.empty()) {
    ASSIGN_OR_RETURN(found.groups, GroupStored(client, options, {}, false_copies));
  } else {
    ASSIGN_OR_RETURN(found, CheckFiles(client, files, options, false_copies, output));
  }
  false_copies.Report(output);
  return found;
}

StatusOr<FoundDuplicates> FindAmongFiles(std::span<const ImageFile> files,
                                         const DuplicatesOptions& options, int threads,
                                         Output& output) {
  ASSIGN_OR_RETURN(const auto folder, TemporaryFolder::Create());
  ASSIGN_OR_RETURN(const Client client,
                   Connect({.database = folder->path(), .threads = threads}, Access::kCreate));
  Listing listing;
  std::map<std::string, const ImageFile*> by_id;
  for (const ImageFile& file : files) {
    if (by_id.try_emplace(DefaultId(file.path), &file).second)
      listing.images.push_back({.path = file.path, .origin = file.origin});
  }
  RETURN_IF_ERROR(
      AddFiles(client, listing, {}, FolderLabels::kReplace, output, [](auto&&...) {}).status());
  FalseCopyFilter false_copies(/*drops_gone=*/true);
  ASSIGN_OR_RETURN(auto groups, GroupStored(client, options, by_id, false_copies));
  return FoundDuplicates{std::move(groups)};
}

}  // namespace bocage::cli
