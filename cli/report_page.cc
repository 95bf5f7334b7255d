#include "cli/report_page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <functional>
#include <map>

#include "cli/files.h"
#include "cli/text.h"
#include "imaging/encode.h"
#include "imaging/resize.h"

namespace bocage::cli {
namespace {

// These keep the page under about 10 MB.
constexpr size_t kMostConfusions = 60;
constexpr size_t kMostPerConfusion = 24;
constexpr int kThumbnailSide = 160;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Bocage evaluation</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif; }
  body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { margin-top: 2.5rem; }
  h3 { margin: 1.8rem 0 .6rem; font-weight: normal; }
  small, th, figcaption { color: GrayText; font-weight: normal; }
  table { border-collapse: collapse; }
  th, td { padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #8884; text-align: left; }
  .numeric { text-align: right; font-variant-numeric: tabular-nums; }
  .mistakes { display: grid; grid-template-columns: repeat(auto-fill, 160px); gap: 1rem; }
  figure { margin: 0; }
  img { display: block; width: 160px; height: 160px; object-fit: contain; background: #8882; }
  figcaption { font-size: .8rem; overflow-wrap: anywhere; }
</style>
)";

std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string AsHtml(const Table& table) {
  const auto cell = [&](std::string_view tag, size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag,
                       table.columns[column].numeric ? " class=numeric" : "", Escaped(text));
  };
  std::string html = "<table>\n<tr>";
  for (size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].heading);
  for (const std::vector<std::string>& row : table.rows) {
    html += "\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "\n</table>\n";
}

std::string AsHtml(const Evaluation::Mistake& mistake) {
  std::string thumbnail;
  if (const auto image = ReadImage(mistake.file->path); image.ok()) {
    thumbnail = imaging::EncodeJpeg(imaging::ResizeToFit(image->picture, kThumbnailSide), 80);
  }
  return fmt::format(
      "<figure><img src=\"data:image/jpeg;base64,{0}\" alt=\"{1}\">"
      "<figcaption>{1}<br>{2} sure{3}</figcaption></figure>\n",
      absl::Base64Escape(thumbnail), Escaped(AsText(mistake.file->relative)),
      Percent(mistake.confidence), mistake.unknown ? ", called unknown" : "");
}

std::string MistakesAsHtml(const Evaluation& evaluation) {
  std::map<std::pair<std::string, std::string>, std::vector<Evaluation::Mistake>> groups;
  for (const Evaluation::Mistake& mistake : evaluation.mistakes) {
    groups[{mistake.file->Label(), mistake.answer}].push_back(mistake);
  }
  std::vector<Scorecard::Confusion> confusions = evaluation.scores.Confusions();
  std::string html =
      confusions.empty() ? "<p>None.</p>\n" : "<p>The commonest and the surest come first.</p>\n";
  confusions.resize(std::min(confusions.size(), kMostConfusions));
  size_t shown = 0;
  for (const auto& [label, answer, images] : confusions) {
    std::vector<Evaluation::Mistake>& group = groups[{label, answer}];
    std::ranges::stable_sort(group, std::greater(), &Evaluation::Mistake::confidence);
    group.resize(std::min(group.size(), kMostPerConfusion));
    shown += group.size();
    html += fmt::format(
        "<h3><b>{}</b> taken for <b>{}</b> <small>{}</small></h3>\n<div class=mistakes>\n",
        Escaped(label), Escaped(answer), Count(images, "image"));
    for (const Evaluation::Mistake& mistake : group) html += AsHtml(mistake);
    html += "</div>\n";
  }
  if (shown < evaluation.mistakes.size()) {
    html += fmt::format("<p>This page shows {} of the {} mistakes.</p>\n", shown,
                        evaluation.mistakes.size());
  }
  return html;
}

}  // namespace

std::string ReportPage(const Evaluation& evaluation, std::string_view folder) {
  return fmt::format(
      "{}<h1>Evaluation</h1>\n<p>{}<br><small>{}, by {}</small></p>\n"
      "<h2>Classes</h2>\n{}<h2>Mistakes</h2>\n{}</html>\n",
      kHead, Escaped(Summary(evaluation)), Escaped(folder), Escaped(evaluation.model),
      AsHtml(ClassTable(evaluation.scores)), MistakesAsHtml(evaluation));
}

}  // namespace bocage::cli
