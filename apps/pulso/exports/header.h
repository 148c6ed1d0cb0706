#pragma once

#include <optional>
#include <span>

#include "exports/export_file.h"
#include "exports/table.h"

namespace pulso::exports {

inline constexpr std::size_t kMostColumns = 2000;

/// How many cells name a time or a measure.
std::size_t count_names(const Row& row, const Options& options);

/// Those from `first` to before `end`. A table with no header has no `main`.
struct HeaderRows {
  std::optional<std::size_t> main;
  std::size_t first = 0;
  std::size_t end = 0;
};
HeaderRows find_header(std::span<const Row> rows, const Options& options);

/// The one given, or else the one under which the text has a header and rows.
Result<char> find_separator(std::string_view text, const Options& options);

}  // namespace pulso::exports
