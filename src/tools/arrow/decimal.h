#pragma once

#include <optional>

#include "base/bytes.h"

namespace sibila::tools::arrow {

__extension__ using Int128 = __int128;

/// A CQL decimal times ten to the `scale`. Nothing if that is not whole, or has more than kDecimalDigits.
std::optional<Int128> rescale(BytesView decimal, int scale);

}  // namespace sibila::tools::arrow
