// A list with a row for each box, as spreadsheets save it.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "cli/annotations/readers.h"
#include "cli/files.h"
#include "cli/input/image_list.h"
#include "cli/text.h"

namespace bocage::cli {
namespace {

struct BoxHeadings {
  enum class Form : uint8_t { kCorners, kCornerAndSize, kCentreAndSize };
  using enum Form;

  std::array<double, 4> CornersOf(const std::array<double, 4>& numbers) const {
    const auto [x, y, width, height] = numbers;
    if (form == kCorners) return numbers;
    if (form == kCornerAndSize) return {x, y, x + width, y + height};
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  std::array<std::string_view, 4> names;
  Form form;
};

constexpr auto kBoxHeadings = std::to_array<BoxHeadings>({
    {{"xmin", "ymin", "xmax", "ymax"}, BoxHeadings::kCorners},
    {{"x1", "y1", "x2", "y2"}, BoxHeadings::kCorners},
    {{"left", "top", "right", "bottom"}, BoxHeadings::kCorners},
    {{"bboxx", "bboxy", "bboxwidth", "bboxheight"}, BoxHeadings::kCornerAndSize},
    {{"x", "y", "w", "h"}, BoxHeadings::kCornerAndSize},
    {{"x", "y", "width", "height"}, BoxHeadings::kCornerAndSize},
    {{"left", "top", "width", "height"}, BoxHeadings::kCornerAndSize},
    {{"xmin", "ymin", "width", "height"}, BoxHeadings::kCornerAndSize},
    {{"xcenter", "ycenter", "width", "height"}, BoxHeadings::kCentreAndSize},
    {{"cx", "cy", "w", "h"}, BoxHeadings::kCentreAndSize},
});

const BoxHeadings* FindBoxHeadings(const CsvRow& header) {
  const auto has = [&](std::string_view name) {
    return FindColumn(header, {&name, 1}).has_value();
  };
  for (const BoxHeadings& headings : kBoxHeadings) {
    if (std::ranges::all_of(headings.names, has)) return &headings;
  }
  return nullptr;
}

class BoxListReader {
 public:
  BoxListReader(std::filesystem::path file, ListTable table, WrittenScenes& written)
      : file_(std::move(file)), table_(std::move(table)), written_(written) {}

  bool Read() && {
    const BoxHeadings* headings = FindBoxHeadings(table_.layout.header);
    if (headings == nullptr) return false;
    headings_ = *headings;
    for (const CsvRow& row : table_.csv.rows) Take(row);
    if (table_.csv.bad_quote) {
      written_.Fault(file_, PlaceIn(file_, *table_.csv.bad_quote),
                     "a quote is stray or never closed, so the list is left out");
      return true;
    }
    for (auto& [name, scene] : scenes_) {
      scene.is_in_fractions = extent_ <= 1;
      written_.scenes.push_back(std::move(scene));
    }
    return true;
  }

 private:
  std::optional<size_t> Column(std::initializer_list<std::string_view> names) const {
    return FindColumn(table_.layout.header, names);
  }

  static std::string Cell(const CsvRow& row, std::optional<size_t> column) {
    return column && *column < row.cells.size() ? row.cells[*column] : "";
  }

  // Where commas are decimal, cells are parted by semicolons. Elsewhere 1,234 could be either.
  std::optional<double> Number(std::string cell) const {
    const size_t comma = cell.find(',');
    if (comma != std::string::npos && (table_.layout.separator == ';' || cell.size() - comma != 4))
      cell[comma] = '.';
    return ParseCoordinate(cell);
  }

  double ImageSide(const CsvRow& row, std::string_view own, std::string_view shared) const {
    const bool is_of_box = std::ranges::count(headings_.names, shared) > 0;
    return Number(Cell(row, is_of_box ? Column({own}) : Column({own, shared}))).value_or(0);
  }

  void Take(const CsvRow& row) {
    const std::string origin = PlaceIn(file_, row.line);
    const std::string name = Cell(row, table_.layout.path);
    if (name.empty()) return written_.Fault(file_, origin, "the path is empty");
    WrittenScene& scene =
        scenes_
            .try_emplace(name, WrittenScene{.file = file_,
                                            .origin = origin,
                                            .image_names = {name},
                                            .width = ImageSide(row, "imagewidth", "width"),
                                            .height = ImageSide(row, "imageheight", "height"),
                                            .group = Cell(row, Column({"group"}))})
            .first->second;
    if (const Status taken = TakeBox(row, origin, scene); !taken.ok()) {
      written_.Fault(file_, origin, MessageOf(taken));
      scene.lost_boxes = true;
    }
  }

  Status TakeBox(const CsvRow& row, const std::string& origin, WrittenScene& scene) {
    if (const size_t columns = table_.layout.header.cells.size(); row.cells.size() > columns) {
      return Error(Code::kInvalidArgument, "{} cells, but the header has {}", row.cells.size(),
                   columns);
    }
    const auto cell_of = [&](std::string_view name) { return Cell(row, Column({name})); };
    const std::optional<size_t> label =
        table_.layout.label ? table_.layout.label : Column({"labelname", "name"});
    WrittenBox box{origin, label ? Cell(row, label) : "object"};
    if (Cell(row, label).empty() &&
        std::ranges::all_of(headings_.names, &std::string::empty, cell_of))
      return OkStatus();
    if (box.label.empty()) return Error(Code::kInvalidArgument, "the box has no label");
    std::array<double, 4> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) {
      const std::string cell = cell_of(headings_.names[i]);
      const std::optional<double> number = Number(cell);
      if (!number) return Error(Code::kInvalidArgument, "'{}' is not a plain number", cell);
      numbers[i] = *number;
      extent_ = std::max(extent_, *number);
    }
    Enclose(headings_.CornersOf(numbers), box);
    const std::string crowd = Cell(row, Column({"iscrowd", "isgroupof"}));
    box.is_crowd = Number(crowd) == 1 || absl::AsciiStrToLower(crowd) == "true";
    scene.boxes.push_back(std::move(box));
    return OkStatus();
  }

  std::filesystem::path file_;
  ListTable table_;
  WrittenScenes& written_;
  BoxHeadings headings_{};
  std::map<std::string, WrittenScene> scenes_;
  double extent_ = 0;  // The largest coordinate.
};

}  // namespace

bool ReadBoxList(const std::filesystem::path& file, WrittenScenes& written) {
  std::string bytes = ReadFile(file).value_or("");
  StatusOr<ListTable> table = ParseListTable(bytes);
  if (table.ok()) return BoxListReader(file, *std::move(table), written).Read();
  // A list of boxes in another encoding must not pass for no such list.
  std::erase_if(bytes, [](char c) { return !absl::ascii_isascii(c); });
  const StatusOr<ListTable> plain = ParseListTable(bytes);
  if (!plain.ok() || FindBoxHeadings(plain->layout.header) == nullptr) return false;
  written.faults.push_back({file, fmt::format("{}, {}", AsText(file), MessageOf(table.status()))});
  return true;
}

}  // namespace bocage::cli
