#include "cluster/changes/log_merge.h"

#include <ranges>

namespace sibila::cluster {
namespace {

/// Of all the members' answers together, but that each may give one change of any size.
constexpr std::size_t kBytesOfPage = 256 << 10;

using WireEntries = google::protobuf::RepeatedPtrField<wire::LogEntry>;

Failure makes_no_sense() {
  return fail(ErrorCode::kProtocol, "Another node's log of changes is out of order");
}

Result<> check_entries(const schema::Table& table, const WireEntries& entries, replica::Offset after,
                       replica::Offset through) {
  if (!is_sound_offset(after) || !is_sound_offset(through) || through < after) return makes_no_sense();
  for (const wire::LogEntry& entry : entries) {
    if (entry.offset() <= std::exchange(after, entry.offset()) || after > through) return makes_no_sense();
    TRY(replica::check_change(table, entry.change()));
  }
  return {};
}

}  // namespace

Result<schema::TablePtr> table_to_follow(const schema::Schema& schema, const ChangeRequest& request) {
  schema::TablePtr table = schema.find_table(request.keyspace, request.table);
  if (!table) return invalid("Table {}.{} does not exist", request.keyspace, request.table);
  if (!replica::has_change_stream(*table))
    return invalid("Table {}.{} keeps no changes. Alter it WITH cdc = true", request.keyspace, request.table);
  return table;
}

LogMerge::LogMerge(schema::TablePtr table, ChangePosition start, std::size_t most_events,
                   Circumstances circumstances)
    : table_(std::move(table)),
      most_events_(std::max<std::size_t>(most_events, 1)),
      circumstances_(circumstances),
      start_(std::move(start)) {
  start_.has_caught_up = false;
  start_.epoch = circumstances.epoch;
  if (start_.quorum == 0) start_.losses = circumstances.losses;
  if (start_.quorum == 0 || circumstances.quorum < start_.quorum) start_.quorum = circumstances.quorum;
}

wire::ChangeQuery LogMerge::query() const {
  wire::ChangeQuery query;
  query.set_table_id(table_->id);
  for (const auto& [log, cursor] : start_.cursors) {
    wire::LogCursor& sent = *query.add_cursors();
    sent.set_log(log);
    sent.set_writes(cursor.writes);
    sent.set_repairs(cursor.repairs);
  }
  query.set_is_new_reader(start_.is_new_reader);
  query.set_last_loss_epoch(circumstances_.last_loss_epoch);
  query.set_most_entries(static_cast<std::uint32_t>(most_events_));
  query.set_most_bytes(static_cast<std::uint32_t>(kBytesOfPage / circumstances_.members));
  return query;
}

Result<> LogMerge::add(std::size_t member, wire::LogPages answer) {
  for (wire::LogPage& page : *answer.mutable_pages()) {
    TRY(check_entries(*table_, page.writes(), page.start().writes(), page.reached().writes()));
    TRY(check_entries(*table_, page.repairs(), page.start().repairs(), page.reached().repairs()));
    if (page.has_more_writes() && page.writes().empty()) return makes_no_sense();
    // A member that is leaving and its heir may both have a log. They differ only in where it ends.
    const auto [found, is_first] = logs_.try_emplace(page.start().log());
    if (is_first || page.reached().writes() > found->second.page.reached().writes())
      found->second = {member, std::move(page)};
  }
  return {};
}

Result<> LogMerge::check_losses(bool have_all_answered) const {
  const auto has_gap = [](const Log& log) { return log.page.has_gap() && !log.page.is_spent(); };
  if (std::ranges::any_of(logs_ | std::views::values, has_gap)) {
    return invalid(
        "The position is older than the changes that are kept of {}.{}: they have expired, or cdc has been "
        "off "
        "since. Copy the table again, and read from the oldest change kept",
        table_->keyspace, table_->name);
  }
  std::uint64_t lost = circumstances_.losses - std::min(circumstances_.losses, start_.losses);
  if (have_all_answered) {
    // A lost member takes with it the logs that it had inherited, too.
    const auto is_missing = [this](replica::LogId log) { return !logs_.contains(log); };
    const auto missing = std::ranges::count_if(start_.cursors | std::views::keys, is_missing);
    lost = std::max(lost, static_cast<std::uint64_t>(missing));
  }
  if (lost < start_.quorum) return {};
  return invalid(
      "Changes of {}.{} after the position may be gone, since the logs of {} of its nodes have been lost. "
      "Copy "
      "the table again, and read from the oldest change kept",
      table_->keyspace, table_->name, lost);
}

Result<> LogMerge::merge(bool have_all_answered) {
  TRY(check_losses(have_all_answered));
  for (const auto& [id, log] : logs_) {
    start_.cursors[id] = {log.page.start().writes(), log.page.start().repairs()};
    if (log.page.is_spent()) start_.cursors.erase(id);
  }
  std::erase_if(logs_, [](const auto& entry) { return entry.second.page.is_spent(); });
  if (have_all_answered) start_.is_new_reader = false;

  end_ = start_;
  has_caught_up_ = take_writes();
  if (!has_caught_up_ || !have_all_answered) return {};
  has_caught_up_ = take_repairs();
  if (!has_caught_up_) return {};
  // The reader now has all that is left of the lost logs.
  std::erase_if(end_.cursors, [this](const auto& cursor) { return !logs_.contains(cursor.first); });
  end_.losses = circumstances_.losses;
  end_.quorum = circumstances_.quorum;
  return {};
}

// By their offsets, so that changes come about in the order of their arrival, and the copies of one mostly in
// the same page. Nothing else depends on that order.
bool LogMerge::take_writes() {
  const auto next_of = [](const Log& log) { return log.page.writes(log.writes_taken).offset(); };
  while (true) {
    Log* earliest = nullptr;
    for (auto& [id, log] : logs_) {
      if (log.writes_taken == log.page.writes_size()) {
        if (log.page.has_more_writes()) return false;
        end_.cursors[id].writes = log.page.reached().writes();
      } else if (earliest == nullptr || next_of(log) < next_of(*earliest)) {
        earliest = &log;
      }
    }
    if (earliest == nullptr) return true;
    if (is_full()) return false;
    take(earliest->page.start().log(), *earliest->page.mutable_writes(earliest->writes_taken++), false);
  }
}

bool LogMerge::take_repairs() {
  bool has_more = false;
  for (auto& [id, log] : logs_) {
    for (wire::LogEntry& entry : *log.page.mutable_repairs()) {
      if (is_full()) return false;
      take(id, entry, true);
    }
    end_.cursors[id].repairs = log.page.reached().repairs();
    has_more = has_more || log.page.has_more_repairs();
  }
  return !has_more;
}

void LogMerge::take(replica::LogId log, wire::LogEntry& entry, bool is_repair) {
  const bool is_first = ids_.try_emplace(replica::ChangeId::of(entry.change()), steps_.size()).second;
  steps_.push_back({log, &entry, is_repair, !is_first});
  ChangePosition::Cursor& cursor = end_.cursors[log];
  (is_repair ? cursor.repairs : cursor.writes) = entry.offset();
}

std::optional<wire::ChangeIds> LogMerge::ids_for(std::size_t member) const {
  wire::ChangeIds query;
  for (const Log& log : logs_ | std::views::values) {
    if (log.member == member) *query.add_cursors() = log.page.start();
  }
  if (ids_.empty() || query.cursors().empty()) return std::nullopt;
  for (const replica::ChangeId& id : ids_ | std::views::keys) query.mutable_ids()->append(id.encode());
  return query;
}

void LogMerge::leave_out(const wire::SeenChanges& seen) {
  std::vector<std::size_t> first_steps;
  std::ranges::copy(ids_ | std::views::values, std::back_inserter(first_steps));
  for (const std::uint32_t index : seen.indexes()) {
    if (index < first_steps.size()) steps_[first_steps[index]].is_seen = true;
  }
}

ChangePage LogMerge::finish() {
  ChangePage page{.table = table_, .has_caught_up = has_caught_up_};
  ChangePosition position = start_;
  for (const Step& step : steps_) {
    ChangePosition::Cursor& cursor = position.cursors[step.log];
    (step.is_repair ? cursor.repairs : cursor.writes) = step.entry->offset();
    if (step.is_seen) continue;
    ++position.rows;
    page.events.push_back(
        {std::move(*step.entry->mutable_change()), step.is_repair, position.to_text(*table_)});
  }
  end_.rows = position.rows;
  // The last event's position is the page's, so that a log with no entries in it does not seem behind.
  if (!page.events.empty()) page.events.back().position = end_.to_text(*table_);
  end_.has_caught_up = has_caught_up_;
  if (has_caught_up_) ++end_.rows;
  page.position = end_.to_text(*table_);
  return page;
}

}  // namespace sibila::cluster
