#pragma once

#include "replica/patch.h"
#include "store/version.h"

namespace sibila::replica {

/// With their markers. Nothing where the row is not live.
struct RowChange {
  std::optional<model::RowCopy> before;
  std::optional<model::RowCopy> after;
};

/// What a write, which the snapshot does not have yet, makes of one row. Its static cells are left out.
Result<RowChange> change_of_row(store::Snapshot& snapshot, const schema::Table& table,
                                const Patch::value_type& written, BytesView clustering_key, Seconds now);

}  // namespace sibila::replica
