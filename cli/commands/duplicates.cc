#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/commands/commands.h"
#include "cli/duplicate_groups.h"
#include "cli/html.h"
#include "cli/image_files.h"
#include "cli/matches.h"
#include "cli/text.h"
#include "store/folder.h"

namespace bocage::cli {
namespace {

std::string Remark(const DuplicateGroup& group, const DuplicateGroup::Member& member) {
  const v1::DuplicateGroup::Member& found = member.found;
  std::string remark = &member == &group.members.front() ? "best" : FormatRelation(found);
  if (!found.identical_to().empty() && found.relation() != v1::RELATION_IDENTICAL)
    remark += "; identical to " + found.identical_to();
  if (group.checked != nullptr && member.file == nullptr) remark += " (stored)";
  if (member.gone) remark += " (no such file on this machine)";
  return remark;
}

Json GroupAsJson(const DuplicateGroup& group) {
  Json object = {{"images", Json::array()},
                 {"identical", Json::object()},
                 {"missing", Json::array()},
                 {"members", Json::array()}};
  for (const DuplicateGroup::Member& member : group.members) {
    const std::string name = member.Name();
    object["images"].push_back(name);
    if (!member.found.identical_to().empty())
      object["identical"][name] = member.found.identical_to();
    if (member.gone) object["missing"].push_back(name);
    Json described = {{"image", name}};
    described.update(AsJson(member.found));
    object["members"].push_back(std::move(described));
  }
  if (group.checked != nullptr) {
    object["checked"] = group.checked->Name();
    object["others"] = group.others;
  }
  return object;
}

std::string AboutOthers(const DuplicateGroup& group) {
  return fmt::format("The collection also has {}.", fmt::join(group.others, ", "));
}

void Print(const DuplicateGroup& group, Output& output) {
  if (output.json()) return output.PrintJson(GroupAsJson(group));
  Table table{.columns = {{"image"}, {"size", true}, {"file", true}, {"format"}, {""}}};
  for (const DuplicateGroup::Member& member : group.members) {
    const v1::Image& image = member.found.image();
    table.rows.push_back({member.Name(), FormatSize(image), FormatFileSize(image),
                          FormatEncoding(image), Remark(group, member)});
  }
  output.PrintTable(table);
  if (!group.others.empty()) output.PrintLine(AboutOthers(group));
  output.PrintLine();
}

std::string SummaryOf(const FoundDuplicates& found, size_t checked_files, v1::Relation widest) {
  const bool has_shots = widest == v1::RELATION_SHOT;
  const std::string_view what = has_shots ? "copies or other shots" : "copies";
  std::string counts =
      checked_files == 0
          ? fmt::format("{} of {}.", Count(std::ssize(found.groups), "group"), what)
          : fmt::format("The collection has {} of {} of {}.", what, found.files_with_copies,
                        Count(static_cast<int64_t>(checked_files), "file"));
  if (found.groups.empty()) return counts;
  if (widest == v1::RELATION_DUPLICATE)
    return counts + " Keep the first of each group; the rest only repeat it.";
  return fmt::format("{} Those marked {} may show something that the first does not.", counts,
                     has_shots ? "'edited' or 'another shot'" : "'edited'");
}

// `client` is needed only for stored members.
StatusOr<std::string> DuplicatesPage(const std::optional<Client>& client,
                                     const std::vector<DuplicateGroup>& groups,
                                     const std::string& summary) {
  // This keeps the page under about 20 MB.
  constexpr int kMaxFigures = 3000;
  std::string html = fmt::format("<p>{}</p>\n", Escaped(summary));
  int shown = 0;
  for (size_t i = 0; i < groups.size() && shown < kMaxFigures; ++i) {
    std::string figures;
    for (const DuplicateGroup::Member& member : groups[i].members) {
      if (++shown > kMaxFigures) break;
      const v1::Image& image = member.found.image();
      std::string thumbnail;
      if (member.file != nullptr) {
        thumbnail = ThumbnailOf(member.file->path);
      } else if (client) {
        ASSIGN_OR_RETURN(const auto stored, client->GetImage(image.id(), kThumbnailSide));
        thumbnail = stored.thumbnail();
      }
      figures += Figure(thumbnail, {member.Name(), FormatSize(image), FormatFileSize(image),
                                    FormatEncoding(image), Remark(groups[i], member)});
    }
    html += Gallery(fmt::format("<b>Group {}</b> <small>{}</small>", i + 1,
                                Count(std::ssize(groups[i].members), "image")),
                    figures);
    if (!groups[i].others.empty())
      html += fmt::format("<p>{}</p>\n", Escaped(AboutOthers(groups[i])));
  }
  if (shown >= kMaxFigures)
    html += fmt::format("<p>This page shows only the first {} images.</p>\n", kMaxFigures);
  return Page("Duplicates", html);
}

// A database, collection or label that was named and is missing is a mistake, and stays an error.
bool HasNoDatabaseInMind(const DuplicatesOptions& options, const Common& common) {
  const Common defaults;
  return common.server.empty() && common.database == defaults.database &&
         common.collection == defaults.collection && options.filter.ByteSizeLong() == 0 &&
         store::InspectFolder(common.database).value_or(store::FolderState::kForeign) ==
             store::FolderState::kVacant;
}

}  // namespace

Status Duplicates(const DuplicatesOptions& options, const Common& common, Output& output) {
  output.SetCsvLayout({.columns = {{"group", CsvLayout::kLineNumber},
                                   {"image"},
                                   {"relation"},
                                   {"changes"},
                                   {"width"},
                                   {"height"},
                                   {"file_size"},
                                   {"format"},
                                   {"jpeg_quality"},
                                   {"colour"},
                                   {"checked"}},
                       .items = "members"});
  RETURN_IF_ERROR(CheckReportPath(options.report));
  const std::vector<ImageFile> files = FindImages(options.paths, output);
  if (files.empty() && !options.paths.empty()) return OkStatus();
  std::optional<Client> client;
  FoundDuplicates found;
  if (!files.empty() && (options.no_database || HasNoDatabaseInMind(options, common))) {
    if (!options.no_database)
      output.Note("There is no database here, so the files are compared with each other.");
    ASSIGN_OR_RETURN(found, FindAmongFiles(files, options, common.threads, output));
  } else {
    ASSIGN_OR_RETURN(const Client connected, Connect(common, Access::kRead));
    ASSIGN_OR_RETURN(found, FindInCollection(connected, files, options, common, output));
    client = connected;
  }
  for (const DuplicateGroup& group : found.groups) Print(group, output);
  const std::string summary = SummaryOf(found, client ? files.size() : 0, options.widest);
  if (!output.json()) output.PrintLine(summary);
  if (options.report.empty()) return OkStatus();
  ASSIGN_OR_RETURN(const std::string page, DuplicatesPage(client, found.groups, summary));
  return WriteReport(options.report, page, output);
}

}  // namespace bocage::cli
