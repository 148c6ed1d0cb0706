#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/read.h"

namespace sibila::node {

/// Values by column name. A column that is absent is null.
using ComputedRow = std::map<std::string_view, Bytes>;

/// Answers a read from rows that were made for it, in any order, as storage would answer.
void serve_rows(const model::Read& read, const std::vector<ComputedRow>& rows, model::RowSink& sink);

Bytes text_map(const std::map<std::string, std::string>& entries);

}  // namespace sibila::node
