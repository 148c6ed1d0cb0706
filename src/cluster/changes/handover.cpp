#include "cluster/changes/handover.h"

#include "cluster/changes/exchange.h"
#include "cluster/changes/hosted_logs.h"
#include "cluster/changes/position.h"
#include "cluster/heal/step_calls.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kEntriesHandedOver = 4096;
constexpr std::size_t kBytesHandedOver = 512 << 10;

bool is_sound_handover(const wire::LogHandover& part) {
  const auto is_sound_entry = [](const wire::LogEntry& entry) {
    return entry.offset() > 0 && is_sound_offset(entry.offset()) && store::is_well_formed(entry.change());
  };
  const wire::LogHandover::Extent& extent = part.extent();
  return std::ranges::all_of(part.entries(), is_sound_entry) &&
         std::ranges::all_of(std::array{extent.start(), extent.expired(), extent.end()}, is_sound_offset);
}

/// Always synced: after a restart here, the extent must not follow entries that were lost.
Async<wire::Nothing> take_log(Context& context, const wire::LogHandover& part) {
  if (!is_sound_handover(part))
    co_return fail(ErrorCode::kProtocol, "Another node's log of changes is malformed");
  const auto job = [&](replica::Edit& edit) -> Result<> {
    for (const wire::LogEntry& entry : part.entries())
      replica::add_entry(edit.batch, part.log(), entry.offset(), entry.epoch(), entry.change());
    if (const wire::LogHandover::Extent& extent = part.extent(); part.has_extent())
      replica::put_extent(edit.batch, part.table_id(),
                          {part.log(), extent.start(), extent.expired(), extent.end()});
    return {};
  };
  co_await context.local.write(job, Durability::kSynced);
  co_return wire::Nothing();
}

class LogHandover {
 public:
  LogHandover(Context& context, const View& step, const Member& heir, Bytes table_id)
      : context_(context), step_(step), heir_(heir), table_id_(std::move(table_id)) {}

  Async<> run(replica::Offset own_end) {
    std::vector<replica::LogExtent> extents;
    co_await context_.inspect([&](store::Snapshot& snapshot) -> Result<> {
      extents = TRY(replica::read_extents(snapshot, table_id_));
      return {};
    });
    for (replica::LogExtent& extent : extents) {
      extent.end = extent.end.value_or(own_end);
      co_await send_entries(extent.log, extent);
      co_await send_entries(replica::repairs_of(extent.log), extent);
      wire::LogHandover last;
      last.set_log(extent.log);
      last.mutable_extent()->set_start(extent.start);
      last.mutable_extent()->set_expired(extent.expired);
      last.mutable_extent()->set_end(*extent.end);
      co_await send(std::move(last));
    }
    co_return {};
  }

 private:
  /// It raises `extent.expired` over what it could no longer read.
  Async<> send_entries(replica::LogId log, replica::LogExtent& extent) {
    replica::LogStretch rest{extent.start, *extent.end, kEntriesHandedOver, kBytesHandedOver};
    for (replica::LogEntries found{.has_more = true}; found.has_more;) {
      co_await context_.inspect_in_background([&](store::Snapshot& snapshot) -> Result<> {
        const replica::Offset oldest = context_.replica.changes().oldest_offset();
        if (oldest > rest.after) extent.expired = std::max(extent.expired, oldest);
        rest.after = std::max(rest.after, oldest);
        found = TRY(replica::read_entries(snapshot, log, rest));
        return {};
      });
      if (found.entries.empty()) break;
      rest.after = found.entries.back().offset;
      wire::LogHandover part;
      part.set_log(log);
      for (replica::LogEntry& entry : found.entries) *part.add_entries() = to_wire(std::move(entry));
      co_await send(std::move(part));
    }
    co_return {};
  }

  Async<> send(wire::LogHandover part) {
    co_await context_.check_step_of(step_);
    part.set_table_id(table_id_);
    co_await context_.messenger.call({step_, heir_, StepCalls::kTimeout}, wire::TAKE_CHANGES,
                                     std::move(part));
    co_return {};
  }

  Context& context_;
  const View& step_;
  const Member& heir_;
  const Bytes table_id_;
};

}  // namespace

void serve_log_handovers(Context& control) {
  control.messenger.serve<wire::LogHandover>(
      wire::TAKE_CHANGES, Messenger::Guard::kCaughtUp,
      [&control](const wire::LogHandover& part) { return take_log(control, part); });
}

Async<> hand_over_logs(Context& control, ViewPtr view) {
  control.replica.changes().seal();
  // A table may have been given cdc since the step began.
  const ViewPtr latest = control.view;
  for (const auto& [generation, table] : latest->tables()) {
    if (!replica::has_change_stream(*table)) continue;
    const replica::Offset end = co_await await_end_of_logs(control);
    Members heirs = control.liveness.up_among(latest->target->members());
    erase_if(heirs, [](const Member* member) { return member->status() == Member::GONE; });
    if (heirs.empty()) co_return fail(ErrorCode::kConnection, "No node that stays is up to take the changes");
    // Each table has its own, so that no one disk gets them all.
    LogHandover handover(control, *view,
                         *heirs[control.replica.changes().own_log(table->id) / 2 % heirs.size()], table->id);
    co_await handover.run(end);
  }
  co_return {};
}

}  // namespace sibila::cluster
