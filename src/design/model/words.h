#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sibila::design {

using Names = std::vector<std::string>;

/// "a", "a and b", "a, b and c".
std::string listed(std::span<const std::string> parts);

/// "1 row", "90,000 rows". It rounds up.
std::string counted(double count, std::string_view noun);

/// "12.5 MB", in powers of ten.
std::string describe_bytes(double bytes);

/// "30 days", in the largest unit that divides it.
std::string describe_seconds(std::int64_t seconds);

/// `wanted`, or that with a number after it, so that it is not among those `taken`.
std::string unused_name(const std::string& wanted, const Names& taken);

/// An unused name that any CQL server takes for a table: GetAuthor becomes get_author.
std::string table_name(std::string_view wanted, const Names& taken);

}  // namespace sibila::design
