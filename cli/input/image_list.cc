#include "cli/input/image_list.h"

#include <absl/strings/ascii.h>
#include <glib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "cli/input/csv.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

using GlibText = std::unique_ptr<gchar, void (*)(gpointer)>;

// The first that a list has counts, and the others are metadata.
constexpr auto kPathHeadings = std::to_array<std::string_view>(
    {"path", "filepath", "imagepath", "file", "filename", "imagefile", "imagename", "image"});
constexpr auto kLabelHeadings =
    std::to_array<std::string_view>({"label", "labels", "class", "classname", "category"});
constexpr auto kIdHeadings = std::to_array<std::string_view>({"id"});

Status FaultAt(int line, std::string_view fault) {
  return Error(Code::kInvalidArgument, "line {}: {}", line, fault);
}

std::string InLowerCase(const std::string& text) {
  return GlibText(g_utf8_strdown(text.c_str(), -1), g_free).get();
}

// The header names a path column. Unless it names a label column too, it must be wider than any
// title above it, or it could be a row of a list with no header.
std::optional<ListLayout> FindHeader(std::string_view text, char separator) {
  constexpr size_t kMaxBytesToHeader = 65536;
  std::optional<ListLayout> layout;
  size_t widest = 0;
  for (const CsvRow& row : ParseCsv(text.substr(0, kMaxBytesToHeader), separator).rows) {
    const size_t width = row.cells.size() - std::ranges::count(row.cells, "");
    if (const std::optional<size_t> path = FindColumn(row, kPathHeadings);
        path && (width > widest || (widest == 1 && !layout) || FindColumn(row, kLabelHeadings))) {
      layout = {separator, row, *path, FindColumn(row, kLabelHeadings),
                FindColumn(row, kIdHeadings)};
      if (width > 1) break;  // A single word could yet turn out to be a title.
    }
    widest = std::max(widest, width);
  }
  return layout;
}

StatusOr<ListLayout> FindLayout(std::string_view text) {
  // Excel's way to name the separator. With one column, the first of these does least harm.
  const bool names_separator =
      text.size() > 4 && text.starts_with("sep=") && absl::ascii_isascii(text[4]);
  std::optional<ListLayout> best;
  for (const char separator : names_separator ? text.substr(4, 1) : "\t,;|") {
    std::optional<ListLayout> layout = FindHeader(text, separator);
    if (layout && (!best || layout->header.cells.size() > best->header.cells.size())) {
      best = std::move(layout);
    }
  }
  if (!best) {
    return FaultAt(1, "no column is headed 'path'; start the list with a line such as path,label");
  }
  return *std::move(best);
}

// Windows writes backslashes, and macOS writes accents as characters of their own. Here either
// could be part of a name, so the path as it stands comes first.
fs::path AsSpelledHere(const fs::path& folder, std::string path) {
  const auto is_plain = [](char c) { return c != '\\' && absl::ascii_isascii(c); };
  std::error_code error;
  if (std::ranges::all_of(path, is_plain) || fs::exists(folder / path, error)) return path;
  std::ranges::replace(path, '\\', '/');
  for (const GNormalizeMode form : {G_NORMALIZE_NFC, G_NORMALIZE_NFD}) {
    if (g_utf8_validate(path.c_str(), -1, nullptr) == FALSE) break;
    const GlibText spelling(g_utf8_normalize(path.c_str(), -1, form), g_free);
    if (fs::exists(folder / spelling.get(), error)) return spelling.get();
  }
  return path;
}

class ListReader {
 public:
  ListReader(const fs::path& list, ListLayout layout)
      : name_(AsText(list)), folder_(list.parent_path()), layout_(std::move(layout)) {
    for (const std::string& heading : layout_.header.cells) keys_.push_back(InLowerCase(heading));
  }

  StatusOr<std::vector<ImageFile>> Read(const Csv& csv) && {
    RETURN_IF_ERROR(CheckHeadings());
    for (const CsvRow& row : csv.rows) RETURN_IF_ERROR(Take(row));
    if (csv.bad_quote) {
      return FaultAt(*csv.bad_quote,
                     "a quote is stray or never closed; put the cell in quotes, and double those "
                     "inside it");
    }
    if (files_.empty()) return FaultAt(layout_.header.line, "no image is listed below this header");
    return std::move(files_);
  }

 private:
  Status CheckHeadings() const {
    std::set<std::string_view> seen;
    for (const std::string& key : keys_) {
      if (!key.empty() && !seen.insert(key).second) {
        return FaultAt(layout_.header.line, fmt::format("two columns are headed '{}'", key));
      }
    }
    return OkStatus();
  }

  Status Take(const CsvRow& row) {
    if (row.cells.size() > keys_.size()) {
      return FaultAt(row.line,
                     fmt::format("{} cells, but the header has {}; name every column, and "
                                 "put a cell that holds '{}' in quotes",
                                 row.cells.size(), keys_.size(), layout_.separator));
    }
    if (row.cells.size() <= layout_.path || row.cells[layout_.path].empty()) {
      return FaultAt(row.line, "the path is empty");
    }
    ImageFile file = FileOf(row);
    const auto [first, is_new] =
        first_of_id_.try_emplace(file.Id(), First{files_.size(), row.line});
    if (is_new) {
      files_.push_back(std::move(file));
      return OkStatus();
    }
    const std::string clash = Clash(files_[first->second.index], file);
    if (clash.empty()) return OkStatus();
    return FaultAt(row.line, fmt::format("{} is on line {} too, with {}; keep one of the two",
                                         file.id.empty() ? file.Name() : "the id " + file.id,
                                         first->second.line, clash));
  }

  ImageFile FileOf(const CsvRow& row) const {
    const fs::path path = AsSpelledHere(folder_, FromText(row.cells[layout_.path]));
    const fs::path normal = path.lexically_normal();
    const bool leaves_folder = normal.is_absolute() || normal.native().starts_with("..");
    ImageFile file{.path = folder_ / path,
                   .relative = leaves_folder ? normal.filename() : normal,
                   .origin = fmt::format("{}, line {}", name_, row.line)};
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (i == layout_.label) {
        file.label = row.cells[i];
      } else if (i == layout_.id) {
        file.id = row.cells[i];
      } else if (i != layout_.path && !keys_[i].empty() && !row.cells[i].empty()) {
        file.metadata[keys_[i]] = row.cells[i];
      }
    }
    return file;
  }

  // How two rows with one id differ; empty if they do not.
  static std::string Clash(const ImageFile& first, const ImageFile& second) {
    if (DefaultId(first.path) != DefaultId(second.path)) return "the path " + first.Name();
    if (first.label != second.label) {
      return fmt::format("the label '{}' and not '{}'", first.label, second.label);
    }
    return first.metadata != second.metadata ? "other metadata" : "";
  }

  struct First {
    size_t index;
    int line;
  };

  std::string name_;
  fs::path folder_;
  ListLayout layout_;
  std::vector<std::string> keys_;
  std::vector<ImageFile> files_;
  std::map<std::string, First> first_of_id_;
};

StatusOr<std::vector<ImageFile>> ReadRows(std::string_view bytes, const fs::path& list) {
  ASSIGN_OR_RETURN(ListTable table, ParseListTable(bytes));
  return ListReader(list, std::move(table.layout)).Read(table.csv);
}

}  // namespace

// Excel's "Unicode text" is UTF-16, and says so in its first two bytes.
StatusOr<std::string> AsUtf8(std::string_view file) {
  std::string bytes(file);
  if (file.starts_with("\xff\xfe")) {
    std::vector<gunichar2> units(bytes.size() / 2);
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    const GlibText text(g_utf16_to_utf8(units.data(), std::ssize(units), nullptr, nullptr, nullptr),
                        g_free);
    // It stops at a zero, which must not pass for the end of the list.
    if (text != nullptr && std::ranges::count(units, 0) == 0) bytes = text.get();
  }
  if (const gchar* end = nullptr; g_utf8_validate_len(bytes.data(), bytes.size(), &end) == FALSE) {
    return FaultAt(1 + static_cast<int>(std::count(bytes.c_str(), end, '\n')),
                   "this is not UTF-8 text; save the list as \"CSV UTF-8\"");
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  return bytes;
}

std::optional<size_t> FindColumn(const CsvRow& header, std::span<const std::string_view> headings) {
  for (const std::string_view heading : headings) {
    for (size_t i = 0; i < header.cells.size(); ++i) {
      std::string word = absl::AsciiStrToLower(header.cells[i]);
      std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-'; });
      if (word == heading) return i;
    }
  }
  return std::nullopt;
}

StatusOr<ListTable> ParseListTable(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, AsUtf8(bytes));
  ASSIGN_OR_RETURN(ListLayout layout, FindLayout(text));
  Csv csv = ParseCsv(text, layout.separator);
  // Lists that were joined repeat their header.
  std::erase_if(csv.rows, [&](const CsvRow& row) {
    return row.line <= layout.header.line || row.cells == layout.header.cells;
  });
  return ListTable{std::move(layout), std::move(csv)};
}

StatusOr<std::vector<ImageFile>> ParseImageList(std::string_view bytes, const fs::path& list) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    return Error(Code::kInvalidArgument,
                 "{} is a workbook or an archive; save the sheet as \"CSV UTF-8\", or unpack it",
                 AsText(list));
  }
  StatusOr<std::vector<ImageFile>> files = ReadRows(bytes, list);
  if (files.ok()) return files;
  return Error(files.status().code(), "{}, {}", AsText(list), MessageOf(files.status()));
}

}  // namespace bocage::cli
