#pragma once

#include "tools/copy/reader.h"

namespace sibila::tools::copy {

/// Sets the marker's TTL in each entry that has only a key. No selector shows that TTL, but a read may say
/// what time it is, so the second at which the row goes is found by bisection. `source` must have a
/// `find_row`.
Result<> find_key_ttls(const Readable& source, std::span<Entry> entries);

}  // namespace sibila::tools::copy
