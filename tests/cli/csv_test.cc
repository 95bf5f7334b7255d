#include "cli/input/csv.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace bocage::test {
namespace {

// Each row as its line and its cells.
std::string ShownCsv(std::string_view text, char separator = ',') {
  const cli::Csv csv = cli::ParseCsv(text, separator);
  std::string shown;
  for (const auto& [line, cells] : csv.rows)
    shown += fmt::format("{}[{}]", line, fmt::join(cells, "|"));
  return csv.bad_quote ? fmt::format("{}bad {}", shown, *csv.bad_quote) : shown;
}

TEST(ParseCsv, TrimsCellsAndDropsEmptyEnds) {
  EXPECT_EQ(ShownCsv(" a ,,b c,,\n,,\n\nd"), "1[a||b c]4[d]");
  EXPECT_EQ(ShownCsv("\t a\t\t\"b\" \tc", '\t'), "1[|a||b|c]");
}

TEST(ParseCsv, QuotesHoldSeparatorsQuotesAndLineBreaks) {
  EXPECT_EQ(ShownCsv(" \"a,\"\"b\"\"\" ,\"c\nd\"\ne,\"\""), "1[a,\"b\"|c\nd]3[e]");
}

TEST(ParseCsv, CountsEachKindOfLineBreakOnce) {
  EXPECT_EQ(ShownCsv("a\r\nb\rc\n\rd\r\n"), "1[a]2[b]3[c]5[d]");
}

TEST(ParseCsv, StopsAtTheRowOfAStrayQuote) {
  for (const char* cell : {"b\"c", "\"b\"c", "\"b\" \"c\"", "\"b"})
    EXPECT_EQ(ShownCsv(fmt::format("a\nx,{}\nd\n", cell)), "1[a]bad 2") << cell;
}

}  // namespace
}  // namespace bocage::test
