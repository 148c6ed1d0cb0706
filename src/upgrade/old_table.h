#pragma once

#include "schema/table.h"
#include "store/segment/segment.h"
#include "upgrade/old_store.h"

/// Format 1 kept a table in two families. Their keys are those of replica/keys.h, and the byte after the
/// partition's prefix says what a key holds:
///
///            live                                    dead
///     0      deletions whose rows are still there    a summary, which is not needed
///     1, 2   statics and rows                        the stamps of cells that have expired or been deleted
///     3                                              a range deletion, under its end
///
/// Its readers never opened `dead`: a write was stored without what the dead hid, and a deletion removed its
/// rows, or stayed under the byte 0 of `live` until it had. So merging the two families hides nothing that
/// those readers saw. A deletion of `live` may have been purged from `dead` already, so both kinds count.
namespace sibila::upgrade {

/// Partitions come in order. So do a partition's rows, and its deletions, which do not overlap.
class TableSink {
 public:
  virtual ~TableSink() = default;

  virtual Result<> add_row(const store::Key& key, const store::Record& record) = 0;
  virtual Result<> add_deletion(const store::Fragment& fragment) = 0;
};

/// Gives all that the table holds, but for what its deletions hide. Its indexes are no part of it.
Result<> read_old_table(const OldStore& old, const schema::Table& table, TableSink& sink);

}  // namespace sibila::upgrade
