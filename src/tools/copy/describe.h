#pragma once

#include "tools/copy/reader.h"

/// Rows and cells in messages. Long values are cut short.
namespace sibila::tools::copy {

/// "k = 1 AND c = 'a'"
std::string describe_key(const Table& table, const Page& page, const Entry& entry);
/// "m['a']" or "u.field"; for any other cell, its column.
std::string describe_place(const Table& table, const Page& page, const Cell& cell);
/// "5 (write time 1700000000000000, TTL 60)"
std::string describe_content(const Table& table, const Page& page, const Cell& cell);
/// "TTL 60" or "no TTL"
std::string describe_ttl(Stamp stamp);

/// The type of the cell's value.
const types::Type& value_type(const Table& table, const Page& page, const Cell& cell);

}  // namespace sibila::tools::copy
