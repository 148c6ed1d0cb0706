#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "tabular/grid.h"
#include "tabular/words.h"

namespace pulso::exports {

namespace tabular = sibila::tabular;
using sibila::invalid;
using sibila::Result;
using tabular::fold;
using tabular::is_among;
using tabular::Row;
using tabular::split_words;

/// The choices that were made about a file, in words.
using Notes = std::vector<std::string>;

/// A cell as a message shows it: quoted, short and without control characters.
std::string shown(std::string_view text);

}  // namespace pulso::exports
