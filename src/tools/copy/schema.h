#pragma once

#include "tools/copy/pairing.h"

namespace sibila::tools::copy {

/// Creates what the source has and the destination lacks, and changes nothing that exists. A table or a type
/// that is refused is an error. Anything else that is left out is named on `out`; the result is how many.
Result<std::size_t> copy_schema(const Side& from, const Side& to, const Pairing& catalogs,
                                const Settings& settings, std::ostream& out);
/// Likewise, for after the rows. Such an index would refuse some that the source may hold from before it.
Result<std::size_t> copy_vector_indexes(const Side& from, const Side& to, const Pairing& catalogs,
                                        std::ostream& out);

}  // namespace sibila::tools::copy
