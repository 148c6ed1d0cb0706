#include <gmock/gmock.h>

#include "tabular/header.h"
#include "tabular/words.h"

namespace sibila::tabular {
namespace {

using testing::ElementsAre;

/// Each row as its line, and its cells between bars.
std::vector<std::string> spelled_rows(std::string_view text, char delimiter) {
  const Grid grid(text, {delimiter});
  std::vector<std::string> rows;
  for (const Row& row : grid.rows()) {
    std::string& spelled = rows.emplace_back(std::to_string(row.line));
    for (std::size_t i = 0; i < row.size(); ++i) spelled.append("|").append(row[i]);
    if (row.damage != nullptr) spelled += " damaged";
  }
  return rows;
}

bool is_shop_word(std::string_view cell) {
  return is_among(fold(cell), "item price stock eur");
}

std::size_t count_shop_names(const Row& row, bool /*is_first*/) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < row.size(); ++i) count += is_shop_word(row[i]) ? 1 : 0;
  return count;
}

TEST(Grids, AStrayQuoteCostsOnlyItsLine) {
  EXPECT_THAT(spelled_rows("a,\"b\r\nc\"\r\n\r\n---,---\r\n\"d,e\r\n\"f\"\"\", g \r\n", ','),
              ElementsAre("1|a|b\r\nc", "5 damaged", "6|f\"|g"));
}

TEST(Grids, AGapInAlignedColumnsMovesNoValue) {
  EXPECT_THAT(spelled_rows("            Net price\n"
                           "    Time  Stock   EUR\n"
                           " 9:00 AM     12   1.5\n"
                           "10:00 AM          2.5\n",
                           kAligned),
              ElementsAre("1||Net|price", "2|Time|Stock|EUR", "3|9:00 AM|12|1.5", "4|10:00 AM||2.5"));
}

TEST(Grids, WordsThatDoNotLineUpAreTakenInOrder) {
  EXPECT_THAT(spelled_rows("a b c\n1 22222 3\n1111 2 3\n", kAligned),
              ElementsAre("1|a|b|c", "2|1|22222|3", "3|1111|2|3"));
}

TEST(Headers, CommasInNamesAndNumbersAreNoDelimiter) {
  const DelimiterSearch search{.candidates = {{','}, {';'}, {kAligned}}, .count_names = count_shop_names};
  EXPECT_EQ(find_delimiter("item;price;a, b\nx;1,5;2,5\n", search)->delimiter, ';');
  EXPECT_EQ(find_delimiter("item  price\n   1    1,5\n", search)->delimiter, kAligned);
  EXPECT_FALSE(find_delimiter("only words\nand more\n", search));
}

TEST(Headers, UnitsBelongToThemAndLabelledTitlesDoNot) {
  const Grid grid(",Shop: North,Stock,Price\nitem,price,stock,x\n,EUR,,\n1,2,3,4\n", {','});
  ASSERT_EQ(find_names_row(grid.rows(), count_shop_names), 1);
  const HeaderRows header = widen_header(grid.rows(), 1, is_shop_word);
  EXPECT_EQ(header.first, 1);
  EXPECT_EQ(header.end, 3);
}

TEST(Inputs, BytesInMemoryBecomeUtf8) {
  EXPECT_EQ(TextInput::of_bytes("a\xF1o;1\n", "it", "")->window(), "año;1\n");
  EXPECT_EQ(TextInput::of_bytes(std::string_view("\xFF\xFEx\0y", 5), "it", "latin1")->window(), "x\uFFFD");
}

}  // namespace
}  // namespace sibila::tabular
