#include "cli/text.h"

#include <gtest/gtest.h>

namespace bocage::cli {
namespace {

TEST(Text, NamesThatAreNotUtf8StayDistinct) {
  EXPECT_EQ(AsText("l'été 東京.jpg"), "l'été 東京.jpg");
  EXPECT_EQ(AsText("caf\xe9.jpg"), "$'caf\\351.jpg'");
  EXPECT_NE(AsText("caf\xe9.jpg"), AsText("caf\\351.jpg"));
  for (const char* name : {"l'\xe9t\xe9 \\7.jpg", "$'plain'", "$'"})
    EXPECT_EQ(FromText(AsText(name)), name);
}

TEST(Text, ControlCharactersCannotReachTheTerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\né"), "a\\033[2J\\né");
}

TEST(Text, DurationsTakeTheUnitThatReadsBest) {
  EXPECT_EQ(Duration(1.24), "1.2 s");
  EXPECT_EQ(Duration(59.7), "1 min 0 s");
  EXPECT_EQ(Duration(3725), "1 h 2 min");
}

TEST(Text, WideCharactersTakeTwoColumns) { EXPECT_EQ(DisplayWidth("é東京"), 5); }

}  // namespace
}  // namespace bocage::cli
