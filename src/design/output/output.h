#pragma once

#include "design/design.h"

namespace sibila::design {

/// CQL that runs as it is after USE. All but the tables is in comments.
std::string to_cql(const Design& design);

/// In the form that docs/design-json.md describes.
std::string to_json(const Design& design);

/// One page, which needs no other file and has no script.
std::string to_html(const Design& design);

/// As a compiler would put it, with a line for each choice.
Names describe_finding(const Finding& finding);

}  // namespace sibila::design
