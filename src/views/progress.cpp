#include "views/progress.h"

namespace sibila::views {

void Progress::set_backlogs(Backlogs backlogs) {
  const std::lock_guard lock(mutex_);
  backlogs_ = std::move(backlogs);
}

void Progress::set_built_percent(schema::Generation view, int percent) {
  const std::lock_guard lock(mutex_);
  built_percents_[view] = percent;
}

Progress::Backlog Progress::backlog_of(const KeptView& view) const {
  const std::lock_guard lock(mutex_);
  Backlog sum;
  for (const auto& [table, backlog] : backlogs_) {
    const auto is_it = [&](const query::ViewPlan::Source& source) {
      return source.table->generation == table;
    };
    if (table == view.ledger->generation || std::ranges::any_of(view.plan.sources, is_it)) sum.add(backlog);
  }
  return sum;
}

Progress::Backlog Progress::whole_backlog() const {
  const std::lock_guard lock(mutex_);
  Backlog sum;
  for (const auto& [table, backlog] : backlogs_) sum.add(backlog);
  return sum;
}

int Progress::built_percent(const schema::Table& view) const {
  if (view.view.value().is_built) return 100;
  const std::lock_guard lock(mutex_);
  const auto found = built_percents_.find(view.generation);
  return found == built_percents_.end() ? 0 : found->second;
}

}  // namespace sibila::views
