#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands/search.h"
#include "cli/html.h"
#include "cli/matches.h"
#include "cli/progress_bar.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

// One of a group: a stored image, or a file that was checked against the collection.
struct Member {
  std::string name;
  const ImageFile* file = nullptr;
  std::string size;
  std::string remark;
  std::string identical_to;
};
using Group = std::vector<Member>;

// One file under two paths is no duplicate, and to say so could cost someone their only copy.
bool AreOneFile(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return std::filesystem::equivalent(a, b, absent);
}

StatusOr<std::vector<Group>> WithinCollection(const Client& client, const v1::Filter& filter) {
  ProgressBar progress("Comparing");
  ASSIGN_OR_RETURN(const auto found, client.FindDuplicates(filter, [&](int checked, int total) {
    progress.Show(checked, total);
  }));
  std::vector<Group> groups;
  for (const v1::DuplicateGroup& duplicates : found) {
    Group group;
    for (const auto& member : duplicates.members()) {
      const std::string& twin = member.identical_to();
      const auto is_listed = [&](const Member& earlier) {
        return AreOneFile(earlier.name, member.image().id());
      };
      if (!twin.empty() && std::ranges::any_of(group, is_listed)) continue;
      std::string remark = group.empty() ? "" : "copy";
      if (!twin.empty()) remark = twin == group.front().name ? "identical" : "identical to " + twin;
      group.push_back({member.image().id(), nullptr, SizeInWords(member.image()), remark, twin});
    }
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  return groups;
}

StatusOr<std::vector<Group>> AgainstCollection(const Client& client,
                                               std::span<const ImageFile> files,
                                               const v1::Filter& filter, Output& output) {
  constexpr int kMostCopies = 100;
  SearchOptions options;
  options.search.mutable_copies();
  options.search.set_k(kMostCopies);
  *options.search.mutable_filter() = filter;
  std::vector<Group> groups;
  const auto take = [&](const ImageFile& file, const StatusOr<v1::SearchResult>& result) {
    if (!result.ok()) return;
    Group group = {{file.Name(), &file}};
    for (const v1::Match& match : result->matches()) {
      if (match.image().id() == file.Id() || AreOneFile(match.image().id(), file.path)) continue;
      group.push_back({match.image().id(), nullptr, SizeInWords(match.image()),
                       KinshipInWords(match),
                       match.kinship() == v1::KINSHIP_IDENTICAL ? file.Name() : ""});
    }
    if (group.size() > 1) groups.push_back(std::move(group));
  };
  RETURN_IF_ERROR(SearchWithFiles(client, files, options, output, take));
  return groups;
}

void Print(const Group& group, Output& output) {
  if (output.json()) {
    Json object = {{"images", Json::array()}, {"identical", Json::object()}};
    for (const Member& member : group) {
      object["images"].push_back(member.name);
      if (!member.identical_to.empty()) object["identical"][member.name] = member.identical_to;
    }
    output.PrintJson(object);
    return;
  }
  Table table{.columns = {{"image"}, {"size", true}, {""}}};
  for (const Member& member : group)
    table.rows.push_back({member.name, member.size, member.remark});
  output.PrintTable(table);
  output.PrintLine();
}

StatusOr<std::string> DuplicatesPage(const Client& client, const std::vector<Group>& groups,
                                     const std::string& summary) {
  // This keeps the page under about 20 MB.
  constexpr int kMostFigures = 3000;
  std::string html = fmt::format("<p>{}</p>\n", Escaped(summary));
  int shown = 0;
  for (size_t i = 0; i < groups.size() && shown < kMostFigures; ++i) {
    std::string figures;
    for (const Member& member : groups[i]) {
      if (++shown > kMostFigures) break;
      v1::GetImageResponse stored;
      if (member.file == nullptr) {
        ASSIGN_OR_RETURN(stored, client.GetImage(member.name, kThumbnailSide));
      }
      figures +=
          Figure(member.file == nullptr ? stored.thumbnail() : ThumbnailOf(member.file->path),
                 {member.name, member.size, member.remark});
    }
    html += Gallery(fmt::format("<b>Group {}</b> <small>{}</small>", i + 1,
                                Count(std::ssize(groups[i]), "image")),
                    figures);
  }
  if (shown >= kMostFigures)
    html += fmt::format("<p>This page shows only the first {} images.</p>\n", kMostFigures);
  return Page("Duplicates", html);
}

}  // namespace

Status Duplicates(const DuplicatesOptions& options, const Common& common, Output& output) {
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty() && !options.paths.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const Session session, Session::Open(common, Session::Use::kRead));
  const Client& client = session.client();
  ASSIGN_OR_RETURN(const std::vector<Group> groups,
                   files.empty() ? WithinCollection(client, options.filter)
                                 : AgainstCollection(client, files, options.filter, output));
  for (const Group& group : groups) Print(group, output);
  const std::string summary = files.empty()
                                  ? fmt::format("{} of copies.", Count(std::ssize(groups), "group"))
                                  : fmt::format("The collection has copies of {} of {}.",
                                                groups.size(), Count(std::ssize(files), "file"));
  if (!output.json()) output.PrintLine(summary);
  if (options.report.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const std::string page, DuplicatesPage(client, groups, summary));
  return WriteReport(options.report, page, output);
}

}  // namespace bocage::cli
