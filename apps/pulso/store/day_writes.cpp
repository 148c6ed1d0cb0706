#include "store/day_writes.h"

#include "weather/origin.h"

namespace pulso::store {

void queue_inserts(Work& work, const std::string& id, const Arrival& arrival, const DayUpdate& update) {
  const bool is_live = arrival.origin == kLive;
  for (const Reading& reading : update.inserts) {
    Values& values = work.start_values(id, arrival.day);
    append(values, reading);
    if (!is_live) values.insert(values.end(), {std::string(arrival.origin), sibila::Unset()});
    values.emplace_back(update.retention.ttl_seconds(reading.time, arrival.now));
    work.add_all(is_live ? &Statements::insert_reading : &Statements::put_stored_reading, values);
  }
}

void queue_rewrite(Work& work, const std::string& id, Date day, const Rewrite& rewrite,
                   std::int64_t ttl_seconds) {
  const Instant time = rewrite.before.time;
  if (rewrite.after.contributions.empty()) return work.add(&Statements::delete_reading, id, day, time);
  Values& values = work.start_values(id, day);
  append(values, rewrite.after, rewrite.before);
  values.emplace_back(ttl_seconds);
  work.add_all(&Statements::put_stored_reading, values);
}

void queue_summary(Work& work, Work::Query query, const std::string& id, const DaySummary& summary,
                   Absent absent) {
  Values& values = work.start_values(id);
  append(values, summary, absent);
  work.add_all(query, values);
}

}  // namespace pulso::store
