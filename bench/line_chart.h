// Small line charts for the docs.
#pragma once

#include <string>
#include <vector>

namespace bocage::bench {

struct LineChart {
  struct Line {
    std::string name;
    std::vector<double> values;  // One for each of `xs`.
  };

  // A row for each line, and a column for each of `xs`.
  std::string Markdown(int decimals) const;
  std::string Svg() const;

  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<double> xs;
  std::vector<Line> lines;
};

}  // namespace bocage::bench
