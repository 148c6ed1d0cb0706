#include "cluster/data/batch_log.h"

#include "base/log.h"
#include "cluster/range_horizons.h"
#include "ring/consistency.h"

namespace sibila::cluster {
namespace {

constexpr std::chrono::seconds kReplayAfter(4);
/// While a replica is down its entries pile up, and looking through them must not take over the thread.
constexpr Duration kRestForEachWaiting = 200us;

/// One that leaves hands its entries over once, and may be gone before it could replay a later one.
Members possible_holders(const View& view) {
  Members members = view.active();
  erase_if(members, [](const Member* member) { return member->status() == Member::LEAVING; });
  return members;
}

/// Two; but as in Cassandra, a node that is alone in its data centre goes on when it is cut off.
std::size_t holders_needed(const Context& context) {
  const auto is_neighbour = [&](const Member* member) {
    return member->status() == Member::NORMAL && member->data_centre() == context.settings.data_centre;
  };
  return std::ranges::count_if(context.view->active(), is_neighbour) >= 2 ? 2 : 1;
}

Failure too_few_holders(Consistency level, std::size_t needed, std::size_t up) {
  return fail_with(
      ErrorCode::kUnavailable,
      fmt::format("Cannot achieve consistency level {} for the batch log: it needs {} nodes, and {} are up",
                  ring::name_of(level), needed, up),
      {.consistency = level, .required = static_cast<int>(needed), .received = static_cast<int>(up)});
}

Failure log_timeout(Consistency level, std::size_t needed, std::size_t stored) {
  return fail_with(ErrorCode::kWriteTimeout, "Operation timed out - the batch log could not be written.",
                   {.consistency = level,
                    .required = static_cast<int>(needed),
                    .received = static_cast<int>(stored),
                    .write_type = "BATCH_LOG"});
}

}  // namespace

BatchLog::BatchLog(Context& context, Writes& writes) : context_(context), writes_(writes) {
  context.messenger.serve<wire::DeferredWrite>(
      wire::KEEP_BATCH, Messenger::Guard::kFenced,
      [this](wire::DeferredWrite entry) { return store(std::move(entry)); });
  context.messenger.serve<wire::Blob>(wire::DROP_BATCH, Messenger::Guard::kMember,
                                      [this](const wire::Blob& id) { return erase(id.data()); });
}

Async<wire::Nothing> BatchLog::store(wire::DeferredWrite entry) {
  entry.set_made_at(context_.liveness.sane_time() / kMicrosPerSecond);
  co_await entries_.put(entry);
  co_return wire::Nothing();
}

Async<wire::Nothing> BatchLog::erase(Bytes id) {
  co_await entries_.erase(std::move(id));
  co_return wire::Nothing();
}

wire::DeferredWrite BatchLog::entry_for(std::span<const Outgoing> writes) {
  wire::DeferredWrite entry;
  entry.set_round(*writes.front().round);
  entry.set_round_started_at(writes.front().round_started_at);
  // Ordered by time, so that a look for old entries passes few erased ones.
  entry.set_id(big_endian(context_.clock.now()) + big_endian(context_.random.next()));
  for (const Outgoing& write : writes) entry.mutable_patch()->append(write.patch);
  return entry;
}

Async<bool> BatchLog::log_batch(std::span<Outgoing> parts, Consistency level) {
  struct Entry {
    Receipt receipt;
    std::set<std::size_t> parts_at_risk;
  };
  const std::size_t needed = holders_needed(context_);
  const std::size_t least = level == Consistency::kAny ? 1 : needed;
  const std::size_t up = context_.liveness.up_among(possible_holders(*context_.view)).size();
  if (up < least) co_return too_few_holders(level, least, up);
  Receipt receipt = co_await hold(entry_for(parts), level, least);
  if (receipt.holders.size() < needed) co_return false;
  const auto entry = std::make_shared<Entry>(std::move(receipt));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    entry->parts_at_risk.insert(i);
    parts[i].on_lasting = [this, entry, i] {
      if (entry->parts_at_risk.erase(i) > 0 && entry->parts_at_risk.empty()) drop(entry->receipt);
    };
  }
  co_return true;
}

Async<> BatchLog::log_write(const Outgoing& write) {
  co_await hold(entry_for({&write, 1}), Consistency::kAny, 1);
  co_return {};
}

Result<bool> BatchLog::may_begin(const wire::DeferredWrite& entry) const {
  const View& view = *context_.view;
  if (entry.round() == view.state.round().number()) return true;
  return !must_sit_out(view, context_.self, entry.round()) &&
         !is_obsolete(view, entry, TRY(replica::decode_patch(entry.patch())));
}

Async<BatchLog::Receipt> BatchLog::hold(wire::DeferredWrite entry, Consistency level, std::size_t least) {
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.write;
  while (true) {
    const ViewPtr view = context_.view;
    if (!co_await may_begin(entry)) co_return log_timeout(level, least, 0);
    Members holders = possible_holders(*view);
    std::rotate(holders.begin(),
                holders.begin() + static_cast<std::ptrdiff_t>(context_.random.next() % holders.size()),
                holders.end());
    holders = by_nearness(context_, holders);
    if (holders.size() < least) co_return log_timeout(level, least, 0);
    holders.resize(std::min<std::size_t>(holders.size(), 3));
    const Quorum two = Quorum::majority_of(holders);
    const Members first = two.choose(holders);
    const auto kept = co_await poll<wire::Nothing>(context_, *view, two, wire::KEEP_BATCH, entry, first,
                                                   {holders.begin() + std::ssize(first), holders.end()},
                                                   context_.settings.timeouts.write);
    if (kept.is_met) {
      Receipt receipt{entry.id()};
      for (const Member* holder : holders) receipt.holders.emplace_back(*view, *holder);
      co_return receipt;
    }
    if (!kept.is_stale() || context_.runtime.now() > deadline)
      co_return log_timeout(level, first.size(), kept.agreed.size());
    co_await context_.back_off(kStalePause);
  }
}

void BatchLog::drop(const Receipt& receipt) {
  wire::Blob id;
  id.set_data(receipt.id);
  for (const Address& holder : receipt.holders) context_.messenger.tell(holder, wire::DROP_BATCH, id);
}

Async<> BatchLog::run() {
  while (true) {
    co_await context_.runtime.sleep(kReplayAfter / 2 + kRestForEachWaiting * std::ssize(written_once_));
    co_await replay(context_.liveness.sane_time() / kMicrosPerSecond - kReplayAfter.count()).attempt();
  }
}

Async<> BatchLog::replay(Seconds before) {
  const auto turn = co_await turns_.enter(context_.runtime, "");
  Result<> outcome;
  // Any loop may have erased one since the last look.
  std::set<Bytes> unlisted = written_once_;
  for (Bytes lower;;) {
    std::vector<Stored<wire::DeferredWrite>> entries = co_await entries_.list(lower);
    if (entries.empty()) {
      for (const Bytes& id : unlisted) written_once_.erase(id);
      warn_of_outdated();
      co_return outcome;
    }
    std::vector<Async<>> replays;
    for (auto& [id, entry] : entries) {
      unlisted.erase(id);
      if (entry.made_at() < before) replays.push_back(replay_one(std::move(entry)));
    }
    for (Result<>& replayed : co_await results_of(context_.runtime, std::move(replays))) {
      if (!replayed) outcome = std::move(replayed);
    }
    lower = key_after(entries.back().key);
  }
}

void BatchLog::warn_of_outdated() {
  if (outdated_ == 0) return;
  log::warning(
      "This node has missed repairs for over half of gc_grace_seconds, and has dropped {} entries of its "
      "batch log. A "
      "write at ANY among them is lost if no other node had it",
      std::exchange(outdated_, 0));
}

Async<> BatchLog::check_none_before(std::uint64_t round) {
  for (Bytes lower;;) {
    const std::vector<Stored<wire::DeferredWrite>> entries = co_await entries_.list(lower);
    if (entries.empty()) co_return {};
    for (const auto& [id, entry] : entries) {
      if (entry.round() < round) co_return fail(kStale, "A batch from before it is still in the log");
    }
    lower = key_after(entries.back().key);
  }
}

Async<> BatchLog::replay_one(wire::DeferredWrite entry) {
  const replica::Patch parts = co_await replica::decode_patch(entry.patch());
  if (is_obsolete(*context_.view, entry, parts)) {
    if (entry.round() >= context_.view->state.whole_round().number()) ++outdated_;
    co_await erase(entry.id());
    co_return {};
  }
  if (must_sit_out(*context_.view, context_.self, entry.round()))
    co_return fail(kStale, "A batch waits for the round's end");
  std::vector<Async<>> writes;
  Result<> can_last;
  for (const auto& [prefix, partition] : parts) {
    Outgoing write = Outgoing::of_stored(context_, prefix, partition);
    write.is_fresh = false;
    if (!write.table) continue;
    // What cannot be met is not tried, since each try leaves hints.
    Consistency level = lasting_level(*context_.view, write);
    if (Result<> available = writes_.check_available(write, level); !available) {
      can_last = std::move(available);
      if (written_once_.contains(entry.id())) co_return can_last;
      level = Consistency::kOne;
      co_await writes_.check_available(write, level);
    }
    writes.push_back(writes_.replicate(std::move(write), level, "BATCH"));
  }
  // Its coordinator may have reached no other holder. Then losing this disk midway would leave a part.
  Receipt receipt;
  if (writes.size() > 1)
    receipt = co_await hold(entry, Consistency::kOne,
                            std::min<std::size_t>(2, possible_holders(*context_.view).size()));
  for (Result<>& written : co_await results_of(context_.runtime, std::move(writes)))
    co_await std::move(written);
  if (!can_last) {
    written_once_.insert(entry.id());
    co_return can_last;
  }
  drop(receipt);
  co_await erase(entry.id());
  co_return {};
}

}  // namespace sibila::cluster
