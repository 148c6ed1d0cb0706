#pragma once

#include "store/database.h"
#include "store/day_update.h"
#include "store/rows.h"

/// Queues the writes of one station's day.
namespace pulso::store {

void queue_inserts(Work& work, const std::string& id, const Arrival& arrival, const DayUpdate& update);
void queue_rewrite(Work& work, const std::string& id, Date day, const Rewrite& rewrite,
                   std::int64_t ttl_seconds);
/// `query` is put_summary or put_prior_summary.
void queue_summary(Work& work, Work::Query query, const std::string& id, const DaySummary& summary,
                   Absent absent);

}  // namespace pulso::store
