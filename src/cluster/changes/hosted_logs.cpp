#include "cluster/changes/hosted_logs.h"

#include "cluster/changes/position.h"

namespace sibila::cluster {
namespace {

using replica::Offset;

Result<> check_cursors(const google::protobuf::RepeatedPtrField<wire::LogCursor>& cursors) {
  const auto is_sound_cursor = [](const wire::LogCursor& cursor) {
    return is_sound_offset(cursor.writes()) && is_sound_offset(cursor.repairs());
  };
  if (std::ranges::all_of(cursors, is_sound_cursor)) return {};
  return fail(ErrorCode::kProtocol, "Another node has asked for changes at no offset");
}

class LogPageReader {
 public:
  LogPageReader(store::Snapshot& snapshot, const replica::ChangeLog& changes, const wire::ChangeQuery& query,
                const replica::LogExtent& extent, Offset end)
      : snapshot_(snapshot),
        query_(query),
        extent_(extent),
        end_(end),
        oldest_(std::max({extent.start, extent.expired, changes.oldest_offset()})),
        first_(std::max(oldest_, changes.first_offset())) {}

  Result<wire::LogPage> read() {
    *page_.mutable_start() = find_start();
    *page_.mutable_reached() = page_.start();
    const Offset start = page_.start().writes();
    const bool is_finished = extent_.end && start >= end_;
    page_.set_has_gap(!is_finished && start < oldest_);
    page_.set_is_spent(extent_.end && end_ < oldest_ && (is_finished || find_cursor() == nullptr));
    if (page_.has_gap() || page_.is_spent()) return std::move(page_);
    TRY(add_writes());
    if (!page_.has_more_writes()) TRY(add_repairs());
    return std::move(page_);
  }

 private:
  const wire::LogCursor* find_cursor() const {
    const auto found = std::ranges::find(query_.cursors(), extent_.log, &wire::LogCursor::log);
    return found != query_.cursors().end() ? &*found : nullptr;
  }

  /// A log that a reader has not met is of a member that has joined since it began, so it wants all of it.
  wire::LogCursor find_start() const {
    if (const wire::LogCursor* known = find_cursor()) return *known;
    wire::LogCursor start;
    start.set_log(extent_.log);
    start.set_writes(query_.is_new_reader() ? first_ : extent_.start);
    start.set_repairs(start.writes());
    return start;
  }

  Result<replica::LogEntries> read_after(replica::LogId log, Offset after) {
    return replica::read_entries(snapshot_, log, {after, end_, query_.most_entries(), query_.most_bytes()});
  }

  Result<> add_writes() {
    const Offset start = page_.start().writes();
    replica::LogEntries found = TRY(read_after(extent_.log, start));
    page_.set_has_more_writes(found.has_more);
    page_.mutable_reached()->set_writes(found.has_more ? found.entries.back().offset : std::max(start, end_));
    for (replica::LogEntry& entry : found.entries) *page_.add_writes() = to_wire(std::move(entry));
    return {};
  }

  // A repair's source had synced the change in a log of its own before it gave it. So a reader that asks
  // every member after the repair came, and reads all their logs to the end, has that change unless the
  // source was lost. The repairs up to the cursor of the writes came before this reader asked.
  Result<> add_repairs() {
    const Offset start = std::max(page_.start().repairs(), oldest_);
    const Offset settled = page_.start().writes();
    Offset reached = std::max(start, settled);
    if (query_.last_loss_epoch() != 0) {
      replica::LogEntries found = TRY(read_after(replica::repairs_of(extent_.log), start));
      page_.set_has_more_repairs(found.has_more);
      Offset passed = start;
      for (replica::LogEntry& entry : found.entries) {
        const bool is_wanted = entry.epoch < query_.last_loss_epoch();
        if (!is_wanted && entry.offset > settled) {
          page_.set_has_more_repairs(false);
          break;
        }
        passed = entry.offset;
        if (is_wanted) *page_.add_repairs() = to_wire(std::move(entry));
      }
      reached = page_.has_more_repairs() ? passed : std::max(reached, passed);
    }
    page_.mutable_reached()->set_repairs(reached);
    return {};
  }

  store::Snapshot& snapshot_;
  const wire::ChangeQuery& query_;
  const replica::LogExtent& extent_;
  const Offset end_;
  /// It has every entry after this.
  const Offset oldest_;
  const Offset first_;
  wire::LogPage page_;
};

}  // namespace

Result<wire::LogPages> read_log_pages(store::Snapshot& snapshot, const replica::ChangeLog& changes,
                                      Offset own_end, const wire::ChangeQuery& query) {
  TRY(check_cursors(query.cursors()));
  wire::LogPages reply;
  for (const replica::LogExtent& extent : TRY(replica::read_extents(snapshot, query.table_id()))) {
    *reply.add_pages() =
        TRY(LogPageReader(snapshot, changes, query, extent, extent.end.value_or(own_end)).read());
  }
  return reply;
}

Result<wire::SeenChanges> find_seen_changes(store::Snapshot& snapshot, const wire::ChangeIds& query) {
  using replica::ChangeId;
  TRY(check_cursors(query.cursors()));
  std::vector<ChangeId> ids;
  for (BytesView rest = query.ids(); rest.size() >= ChangeId::kSize; rest.remove_prefix(ChangeId::kSize))
    ids.push_back(ChangeId::decode(rest));
  wire::SeenChanges reply;
  for (const wire::LogCursor& cursor : query.cursors()) {
    const std::vector<bool> found = TRY(replica::find_ids(snapshot, cursor.log(), cursor.writes(), ids));
    for (std::uint32_t i = 0; i < found.size(); ++i) {
      if (found[i]) reply.add_indexes(i);
    }
  }
  return reply;
}

wire::LogEntry to_wire(replica::LogEntry entry) {
  wire::LogEntry sent;
  sent.set_offset(entry.offset);
  sent.set_epoch(entry.epoch);
  sent.set_change(std::move(entry.change));
  return sent;
}

}  // namespace sibila::cluster
