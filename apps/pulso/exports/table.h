#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pulso::exports {

/// The rows of a CSV text that are not blank, with trimmed cells. Rows point into their table.
class Table {
 public:
  class Row {
   public:
    /// Empty beyond the row's end.
    std::string_view operator[](std::size_t column) const;
    std::size_t size() const { return size_; }
    /// The size without the empty cells at the end.
    std::size_t extent() const;

    std::uint32_t line = 0;
    /// Why the cells cannot be trusted, or null.
    const char* damage = nullptr;

   private:
    friend class Table;
    const Table* table_ = nullptr;
    std::uint32_t first_ = 0;
    std::uint32_t size_ = 0;
  };

  Table(std::string_view text, char separator);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  const std::vector<Row>& rows() const { return rows_; }

 private:
  std::string cells_;
  std::vector<std::uint32_t> bounds_{0};
  std::vector<Row> rows_;
};

using Row = Table::Row;

}  // namespace pulso::exports
