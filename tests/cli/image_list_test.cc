#include "cli/input/image_list.h"

#include <fmt/ranges.h>

#include "tests/fixtures/scratch.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

StatusOr<std::vector<cli::ImageFile>> ParseList(const std::string& bytes) {
  return cli::ParseImageList(bytes, "/lists/parts.csv");
}

std::vector<std::string> RowsOf(const std::string& bytes) {
  std::vector<std::string> rows;
  for (const cli::ImageFile& file : Ok(ParseList(bytes))) {
    rows.emplace_back(fmt::format("{} {} {}", file.Id(), file.label, file.metadata));
  }
  return rows;
}

std::string InUtf16(std::u16string_view text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

TEST(ImageLists, AreTheSameHoweverTheyWereSaved) {
  const std::vector<std::string> clean =
      RowsOf("path,label,line\na/1.jpg,écrou,\"2,5\"\nb.jpg,bolt,\n");
  EXPECT_THAT(clean,
              ElementsAre(R"(/lists/a/1.jpg écrou {"line": "2,5"})", "/lists/b.jpg bolt {}"));
  const std::vector<std::string> variants = {
      "path;label;line\na/1.jpg;écrou;2,5\nb.jpg;bolt",
      "path\tlabel\tline\r\na\\1.jpg\técrou\t2,5\r\n.\\b.jpg\tbolt\t\r\n",
      "\ufeff\"path\";label;line\r\"a/1.jpg\";\"écrou \";\"2,5\"\rb.jpg;bolt;\"\"\r",
      "sep=:\npath:label:line\na/1.jpg:écrou:2,5\nb.jpg:bolt:\n",
      "\n;;\n LINE ; File Name ;Class;;\n\n2,5; a/1.jpg ;écrou;;\n;;;;\n;/lists/b.jpg;bolt;;\n\n",
      "Parts; line 2; by day\n\npath;label;line\na/1.jpg;écrou;2,5\npath;label;line\nb.jpg;bolt;\n",
      ";path;label;line\n0;a/1.jpg;écrou;2,5\n1;b.jpg;bolt;\n2;b.jpg;bolt;\n",
      InUtf16(u"\ufeffpath\tlabel\tline\r\na/1.jpg\técrou\t2,5\r\nb.jpg\tbolt\t\r\n")};
  for (const std::string& variant : variants) EXPECT_EQ(RowsOf(variant), clean) << variant;
}

TEST(ImageLists, GiveIdsAndNeedOnlyPaths) {
  EXPECT_THAT(RowsOf("id,image,label,category\n007,a.jpg,nut,steel\n,b.jpg,,\n"),
              ElementsAre(R"(007 nut {"category": "steel"})", "/lists/b.jpg  {}"));
  EXPECT_THAT(RowsOf("path\nnut, small.jpg\n$'caf\\351.jpg'\n"),
              ElementsAre("/lists/nut, small.jpg  {}", "$'/lists/caf\\351.jpg'  {}"));
}

TEST(ImageLists, FindAFileHoweverItsAccentsAreEncoded) {
  const Scratch scratch;
  const std::string composed = scratch.Write("caf\u00e9.png", "");
  const std::string decomposed = scratch.Write("the\u0301.png", "");
  const auto files =
      Ok(cli::ParseImageList("path\ncafe\u0301.png\nth\u00e9.png\n", scratch / "list.csv"));
  EXPECT_EQ(files.at(0).Id(), composed);
  EXPECT_EQ(files.at(1).Id(), decomposed);
}

TEST(ImageLists, NeverLeadOutOfAFolderThatMirrorsThem) {
  for (const cli::ImageFile& file : Ok(ParseList("path\n/etc/a.jpg\nb/../../../a.jpg\n"))) {
    EXPECT_EQ(file.relative, "a.jpg");
  }
}

TEST(ImageLists, WithADoubtfulRowAreRefusedByItsLine) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "parts.csv, line 1: no column is headed 'path'"},
      {"a.jpg,nut\nb.jpg,image\nc.jpg,bolt\n", "no column is headed 'path'"},
      {"path,label\n", "line 1: no image"},
      {"path,Label,label\n", "line 1: two columns"},
      {"path,label\r\n\r\na.jpg,\"two\r\nlines\"\r\n,nut\r\n", "line 5: the path is empty"},
      {"path,label\nnut, small.jpg,nut\n", "line 2: 3 cells"},
      {"path,label\na.jpg,\"nut\nb.jpg,bolt\n", "line 2: a quote"},
      {"path,label\na.jpg,nut\nb.jpg,\xe9"
       "crou\n",
       "line 3: this is not UTF-8"},
      {"path,label\na.jpg,nut\n./a.jpg,bolt\n",
       "line 3: /lists/./a.jpg is on line 2 too, with the label 'nut' and not 'bolt'"},
      {"path,id\na.jpg,7\nb.jpg,7\n", "line 3: the id 7 is on line 2 too"},
      {"PK\x03\x04", "workbook"}};
  for (const auto& [list, words] : faults) {
    EXPECT_TRUE(Fails(ParseList(list), Code::kInvalidArgument, words)) << list;
  }
}

}  // namespace
}  // namespace bocage::test
