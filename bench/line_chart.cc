#include "bench/line_chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace bocage::bench {
namespace {

constexpr int kWidth = 640;
constexpr int kLeft = 64;
constexpr int kRight = kWidth - 24;
constexpr int kTop = 44;
constexpr int kBottom = 300;
constexpr int kLegendTop = kBottom + 68;
constexpr int kLegendRow = 20;

// Okabe and Ito's colours, with dashes, so that lines differ to every eye.
struct Pen {
  std::string_view colour;
  std::string_view dashes;
};
constexpr auto kPens = std::to_array<Pen>({{"#0072b2", "none"},
                                           {"#d55e00", "none"},
                                           {"#009e73", "7 3"},
                                           {"#cc79a7", "7 3"},
                                           {"#000000", "2 3"},
                                           {"#e69f00", "2 3"}});

// Round ticks that span some values, laid between two places on the page.
class Axis {
 public:
  Axis(const std::vector<double>& values, double start, double end) : start_(start), end_(end) {
    const auto [least, most] = std::ranges::minmax(values);
    const double span = most > least ? most - least : 1;
    const double power = std::pow(10, std::floor(std::log10(span / 7)));
    for (const int multiple : {10, 5, 2, 1}) {
      if (span / (multiple * power) <= 7) step_ = multiple * power;
    }
    first_ = static_cast<int>(std::floor(least / step_));
    last_ = std::max(first_ + 1, static_cast<int>(std::ceil(most / step_ - 1e-9)));
  }

  double Place(double value) const {
    return start_ + (end_ - start_) * (value / step_ - first_) / (last_ - first_);
  }

  std::vector<double> Ticks() const {
    std::vector<double> ticks;
    for (int i = first_; i <= last_; ++i) ticks.push_back(i * step_);
    return ticks;
  }

 private:
  double start_;
  double end_;
  double step_ = 1;
  int first_;
  int last_;
};

std::string Text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor,
                     attributes, words);
}

std::string Rule(double x1, double y1, double x2, double y2) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='#ddd'/>\n", x1, y1, x2, y2);
}

std::string Stroke(std::string_view points, const Pen& pen) {
  return fmt::format(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='2' stroke-dasharray='{}'/>\n",
      points, pen.colour, pen.dashes);
}

}  // namespace

std::string LineChart::Markdown(int decimals) const {
  std::string table = fmt::format("### {}\n\n{}.\n\n| {} |", title, y_label, x_label);
  for (const double x : xs) table += fmt::format(" {:.{}f} |", x, x < 1 ? 4 : 0);
  table += "\n|---|";
  for (size_t i = 0; i < xs.size(); ++i) table += "--:|";
  for (const Line& line : lines) {
    table += fmt::format("\n| {} |", line.name);
    for (const double value : line.values) table += fmt::format(" {:.{}f} |", value, decimals);
  }
  return table + "\n\n";
}

std::string LineChart::Svg() const {
  std::vector<double> ys;
  for (const Line& line : lines) ys.insert(ys.end(), line.values.begin(), line.values.end());
  const Axis across(xs, kLeft, kRight);
  const Axis up(ys, kBottom, kTop);

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      kWidth, kLegendTop + kLegendRow * ((lines.size() + 1) / 2));
  svg += Text(kLeft, 24, "start", title, " font-weight='bold'");
  for (const double x : across.Ticks()) {
    svg += Rule(across.Place(x), kTop, across.Place(x), kBottom);
    svg += Text(across.Place(x), kBottom + 18, "middle", fmt::format("{:g}", x));
  }
  for (const double y : up.Ticks()) {
    svg += Rule(kLeft, up.Place(y), kRight, up.Place(y));
    svg += Text(kLeft - 8, up.Place(y) + 4, "end", fmt::format("{:g}", y));
  }
  svg += Text((kLeft + kRight) / 2.0, kBottom + 40, "middle", x_label);
  svg += Text(-(kTop + kBottom) / 2.0, 20, "middle", y_label, " transform='rotate(-90)'");

  for (size_t i = 0; i < lines.size(); ++i) {
    const Pen& pen = kPens[i % kPens.size()];
    std::string points;
    for (size_t j = 0; j < xs.size(); ++j) {
      const double x = across.Place(xs[j]);
      const double y = up.Place(lines[i].values[j]);
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5' fill='{}'/>\n", x, y, pen.colour);
    }
    svg += Stroke(points, pen);
    const int left = kLeft + static_cast<int>(i % 2) * (kRight - kLeft) / 2;
    const int top = kLegendTop + static_cast<int>(i / 2) * kLegendRow;
    svg += Stroke(fmt::format("{0},{2} {1},{2}", left, left + 27, top - 4), pen);
    svg += Text(left + 34, top, "start", lines[i].name);
  }
  return svg + "</svg>\n";
}

}  // namespace bocage::bench
