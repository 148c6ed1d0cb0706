#pragma once

#include "replica/notes.h"
#include "views/plans.h"

namespace sibila::views {

/// Keeps the views that have no join and no total in the batch that writes their rows, on a node that serves
/// alone. It holds the partition's lock, so it knows the row before and after, and needs to read no record.
///
/// It still writes one. A deleted range, a build and a cluster all need it, and go by refresh.cpp. Those take
/// the same lock when they record, so the two never overlap: a refresh with a higher version reads this
/// write.
class InlineKeeper final : public replica::InlineViews {
 public:
  InlineKeeper(PlanCache& plans, Clock& clock) : plans_(plans), clock_(clock) {}

  Result<bool> keep(replica::Edit& edit, const replica::Catalog& catalog, const schema::Table& table,
                    BytesView partition) override;

 private:
  PlanCache& plans_;
  Clock& clock_;
};

}  // namespace sibila::views
