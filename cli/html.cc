#include "cli/html.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "cli/files.h"
#include "cli/text.h"
#include "imaging/encode.h"

namespace bocage::cli {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="Bocage">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
  :root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif; }
  body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { margin-top: 2.5rem; }
  h3 { margin: 1.8rem 0 .6rem; font-weight: normal; }
  small, th, figcaption { color: GrayText; font-weight: normal; }
  table { border-collapse: collapse; }
  th, td { padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #8884; text-align: left; }
  .numeric { text-align: right; font-variant-numeric: tabular-nums; }
  .figures { display: grid; grid-template-columns: repeat(auto-fill, 160px); gap: 1rem; }
  .groups, .group { display: flex; flex-wrap: wrap; gap: 1rem; }
  .group { gap: .4rem; padding: .4rem; border: 1px solid #8886; border-radius: .3rem; }
  .groups figure { width: 160px; }
  figure { margin: 0; }
  img { display: block; width: 160px; height: 160px; object-fit: contain; background: #8882; }
  figcaption { font-size: .8rem; overflow-wrap: anywhere; }
</style>
)";

}  // namespace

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

std::string Figure(std::string_view jpeg, const std::vector<std::string>& caption) {
  std::string lines;
  for (const std::string& line : caption) {
    if (!line.empty()) lines += (lines.empty() ? "" : "<br>") + Escaped(line);
  }
  return fmt::format(
      "<figure><img src=\"data:image/jpeg;base64,{}\" "
      "alt=\"\"><figcaption>{}</figcaption></figure>\n",
      absl::Base64Escape({jpeg.data(), jpeg.size()}), lines);
}

std::string ThumbnailOf(const std::filesystem::path& file) {
  const StatusOr<imaging::DecodedImage> image = ReadImage(file);
  return image.ok() ? imaging::EncodeThumbnail(image->picture, kThumbnailSide) : "";
}

std::string Gallery(std::string_view heading_html, std::string_view figures_html) {
  return fmt::format("<h3>{}</h3>\n<div class=figures>\n{}</div>\n", heading_html, figures_html);
}

std::string Page(std::string_view title, std::string_view body_html) {
  return fmt::format("{0}<title>{1} - Bocage</title>\n<h1>{1}</h1>\n{2}</html>\n", kHead,
                     Escaped(title), body_html);
}

Status CheckReportPath(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error))
    return OkStatus();
  const StatusOr<std::string> existing = ReadFile(path);
  if (existing.ok() && existing->starts_with(kHead.substr(0, kHead.find("Bocage\">"))))
    return OkStatus();
  return Error(Code::kAlreadyExists, "{} exists and is not a report; give --report another file",
               AsText(path));
}

Status WriteReport(const std::string& path, std::string_view page, Output& output) {
  RETURN_IF_ERROR(WriteFile(path, page));
  output.Note(fmt::format("The report is in {}.", AsText(path)));
  return OkStatus();
}

}  // namespace bocage::cli
