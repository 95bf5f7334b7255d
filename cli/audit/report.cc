#include "cli/audit/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/html.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

struct FaultText {
  Fault fault;
  const char* key;
  const char* title;
  const char* advice;
};

// The surest and gravest first.
constexpr auto kFaultTexts = std::to_array<FaultText>({
    {Fault::kUnreadable, "unreadable", "Unreadable files", "Replace, mend or remove these."},
    {Fault::kLeak, "leak", "Leaks between sets",
     "Each picture is in more than one set, which flatters a model. Keep it in one."},
    {Fault::kTwoLabels, "two_labels", "One picture, two labels", "Keep the label that is right."},
    {Fault::kDuplicate, "duplicate", "Duplicates",
     "The rest of a group only repeat its first image, and give it extra weight."},
    {Fault::kWrongLabel, "wrong_label", "Likely wrong labels",
     "The surest come first. The model can be wrong, so look before you relabel."},
    {Fault::kOutlier, "outlier", "Outliers",
     "The least typical come first. Some may not belong; others are just rare, and worth keeping."},
    {Fault::kThinClass, "thin_class", "Thin classes",
     "Add examples from other occasions, or merge the class with another."},
});

std::span<const Finding> FindingsOf(const AuditReport& report, Fault fault) {
  if (!report.findings.contains(fault)) return {};
  return report.findings.at(fault);
}

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json SubsetCountsAsJson(const std::map<Subset, int>& counts) {
  Json object = Json::object();
  for (const auto& [subset, count] : counts)
    object[subset == Subset::kNone ? "none" : std::string(SubsetName(subset))] = count;
  return object;
}

Json FindingAsJson(const FaultText& text, const Finding& finding) {
  Json images = Json::array();
  for (const auto& [file, detail] : finding.images) {
    images.push_back({{"image", file->Name()},
                      {"set", TextOrNull(SubsetName(file->subset))},
                      {"label", TextOrNull(DescribeLabels(*file))},
                      {"detail", TextOrNull(detail)}});
  }
  return {{"kind", text.key},
          {"images", images},
          {"label", TextOrNull(finding.label)},
          {"detail", TextOrNull(finding.detail)}};
}

Json AuditAsJson(const AuditReport& report) {
  Json classes = Json::array();
  for (const auto& [label, counts] : report.classes)
    classes.push_back({{"label", label}, {"sets", SubsetCountsAsJson(counts)}});
  Json counts;
  Json findings = Json::array();
  for (const FaultText& text : kFaultTexts) {
    const std::span<const Finding> found = FindingsOf(report, text.fault);
    counts[text.key] = report.unchecked.contains(text.fault) ? Json() : Json(found.size());
    for (const Finding& finding : found) findings.push_back(FindingAsJson(text, finding));
  }
  return {{"sets", SubsetCountsAsJson(report.images)},
          {"classes", classes},
          {"counts", counts},
          {"findings", findings},
          {"notes", report.notes}};
}

std::string AuditHeadline(const AuditReport& report) {
  int total = 0;
  std::vector<std::string> sets;
  for (const auto& [subset, count] : report.images) {
    total += count;
    if (subset != Subset::kNone) sets.push_back(fmt::format("{} {}", count, SubsetName(subset)));
  }
  std::string line = fmt::format("{} has {}", report.source, Count(total, "readable image"));
  if (!sets.empty()) line += fmt::format(" ({})", fmt::join(sets, ", "));
  if (report.classes.empty()) return line + ", with no labels.";
  return fmt::format("{}{} of {}.", line, report.has_boxes ? ", with boxes" : "",
                     Count(std::ssize(report.classes), "class", "classes"));
}

Table AuditOverview(const AuditReport& report) {
  Table table{.columns = {{"check"}, {"found", true}, {""}}};
  for (const FaultText& text : kFaultTexts) {
    const auto why = report.unchecked.find(text.fault);
    if (why == report.unchecked.end()) {
      table.rows.push_back({text.title, std::to_string(FindingsOf(report, text.fault).size()), ""});
    } else {
      table.rows.push_back({text.title, "-", "not checked: " + why->second});
    }
  }
  return table;
}

Table ClassSizeTable(const AuditReport& report) {
  Table table{.columns = {{"class"}}};
  for (const auto& [subset, images] : report.images) {
    const char* unnamed = report.images.size() > 1 ? "no set" : "all";
    table.columns.push_back(
        {subset == Subset::kNone ? unnamed : std::string(SubsetName(subset)), true});
  }
  for (const auto& [label, counts] : report.classes) {
    table.rows.push_back({label});
    for (const auto& [subset, images] : report.images)
      table.rows.back().push_back(std::to_string(counts.contains(subset) ? counts.at(subset) : 0));
  }
  return table;
}

std::string FindingsAsTable(Fault fault, std::span<const Finding> findings) {
  Table table{.columns = {{fault == Fault::kThinClass ? "class" : "file"}, {"why"}}};
  for (const Finding& finding : findings) {
    if (finding.images.empty()) table.rows.push_back({finding.label, finding.detail});
    for (const auto& [file, detail] : finding.images) table.rows.push_back({file->Name(), detail});
  }
  return AsHtml(table);
}

std::string FindingsAsFigures(const std::string& source, std::span<const Finding> findings) {
  // These keep the page under about 15 MB.
  constexpr size_t kMaxFigures = 400;
  constexpr size_t kMaxPerFinding = 12;
  std::string html;
  size_t shown = 0;
  size_t total = 0;
  for (const Finding& finding : findings) {
    total += finding.images.size();
    if (shown >= kMaxFigures) continue;
    std::string figures;
    for (const auto& [file, detail] :
         std::span(finding.images).first(std::min(kMaxPerFinding, finding.images.size()))) {
      std::string name = file->Name();
      if (name.starts_with(source + '/')) name.erase(0, source.size() + 1);
      const size_t base = name.rfind('/') + 1;
      const std::string label = DescribeLabels(*file);
      // A label that the folder gives is not repeated.
      const bool is_folder =
          fmt::format("/{}", name.substr(0, base)).ends_with(fmt::format("/{}/", label));
      figures += Figure(ThumbnailOf(file->path),
                        {name.substr(0, base), name.substr(base), is_folder ? "" : label, detail});
      ++shown;
    }
    html +=
        finding.images.size() > 1 ? fmt::format("<div class=group>\n{}</div>\n", figures) : figures;
  }
  html = fmt::format("<div class=groups>\n{}</div>\n", html);
  if (shown == total) return html;
  return html + fmt::format("<p>These are {} of the {} images; --json and --csv list all.</p>\n",
                            shown, total);
}

}  // namespace

void PrintAudit(const AuditReport& report, Output& output) {
  if (output.csv()) {
    output.SetCsvLayout({.columns = {{"finding", CsvLayout::kLineNumber},
                                     {"kind"},
                                     {"image"},
                                     {"set"},
                                     {"label"},
                                     {"detail"}},
                         .items = "images"});
    const Json audit = AuditAsJson(report);
    for (const Json& finding : audit.at("findings")) output.PrintJson(finding);
  } else if (output.json()) {
    output.PrintJson(AuditAsJson(report));
  } else {
    output.PrintLine(AuditHeadline(report));
    output.PrintLine();
    output.PrintTable(AuditOverview(report));
    output.PrintLine();
  }
  for (const std::string& note : report.notes) output.Note(note);
}

std::string AuditPage(const AuditReport& report) {
  const std::string source = report.source.substr(0, report.source.find_last_not_of('/') + 1);
  std::string html =
      fmt::format("<p>{}</p>\n{}", Escaped(AuditHeadline(report)), AsHtml(AuditOverview(report)));
  for (const FaultText& text : kFaultTexts) {
    const std::span<const Finding> findings = FindingsOf(report, text.fault);
    if (findings.empty()) continue;
    const bool has_pictures = text.fault != Fault::kUnreadable && text.fault != Fault::kThinClass;
    html += fmt::format(
        "<h2>{} <small>{}</small></h2>\n<p>{}</p>\n{}", text.title, findings.size(), text.advice,
        has_pictures ? FindingsAsFigures(source, findings) : FindingsAsTable(text.fault, findings));
  }
  if (!report.classes.empty()) {
    html += fmt::format("<h2>{} by class</h2>\n{}", report.has_boxes ? "Boxes" : "Images",
                        AsHtml(ClassSizeTable(report)));
  }
  if (!report.notes.empty()) html += "<h2>Notes</h2>\n";
  for (const std::string& note : report.notes) html += fmt::format("<p>{}</p>\n", Escaped(note));
  return Page("Audit", html);
}

}  // namespace bocage::cli
