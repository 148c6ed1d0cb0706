#pragma once

#include "design/design.h"

namespace sibila::design {

/// Safe as the text of an element and as a quoted attribute, in HTML and SVG.
std::string escaped(std::string_view text);

/// An SVG element: each query, with an arrow to the table that answers it.
std::string draw_queries(const Design& design);

/// An SVG element: each source table, with an arrow to each table that holds anything of it.
std::string draw_copies(const Design& design);

}  // namespace sibila::design
