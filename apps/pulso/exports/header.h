#pragma once

#include <optional>
#include <span>

#include "exports/export_file.h"
#include "exports/notes.h"
#include "tabular/header.h"

namespace pulso::exports {

inline constexpr std::size_t kMostColumns = 2000;

/// How many cells name a time or a measure, if several do; otherwise 0.
std::size_t count_names(const Row& row, const Options& options);

/// A table with no header has no `main`.
struct Header : tabular::HeaderRows {
  std::optional<std::size_t> main;
};
Header find_header(std::span<const Row> rows, const Options& options);

/// The one given, or else the one under which the text has a header and rows.
Result<char> find_separator(tabular::TextInput& input, const Options& options, Notes& notes);

}  // namespace pulso::exports
