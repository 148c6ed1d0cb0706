#include "cluster/data/writes.h"

#include "cluster/range_horizons.h"

namespace sibila::cluster {

Outgoing Outgoing::of_stored(Context& context, BytesView prefix, const replica::PartitionPatch& partition) {
  Outgoing write{context.view->table(replica::generation_of(prefix)),
                 replica::token_in(prefix),
                 {},
                 context.begin_write()};
  replica::append_partition(write.patch, prefix, partition);
  return write;
}

void Outgoing::move_to(schema::TablePtr current) {
  if (current->generation != table->generation) {
    store::BatchReader reader(patch);
    SIBILA_CHECK(reader.next_partition());
    store::Batch moved;
    moved.begin_partition(current->generation, reader.partition());
    patch = std::move(moved.bytes.append(reader.rest()));
  }
  table = std::move(current);
}

Consistency lasting_level(const View& view, const Outgoing& write) {
  for (const Layout* layout : view.for_writes()) {
    const Members& replicas = layout->replicas(write.table->keyspace, write.token);
    if (std::ssize(replicas) - std::ranges::count(replicas, Member::GONE, &Member::status) < 2)
      return Consistency::kOne;
  }
  return Consistency::kTwo;
}

Members by_nearness(const Context& context, const Members& members) {
  Members sorted;
  boost::container::small_vector<int, Members::static_capacity> distances;
  for (const Member* member : members) {
    if (!context.liveness.is_up(*member)) continue;
    const int distance = context.liveness.refuses_writes(*member)                ? 3
                         : member->id() == context.self                          ? 0
                         : member->data_centre() == context.settings.data_centre ? 1
                                                                                 : 2;
    const auto place = std::ranges::upper_bound(distances, distance);
    sorted.insert(sorted.begin() + (place - distances.begin()), member);
    distances.insert(place, distance);
  }
  return sorted;
}

Async<Writes::Spread> Writes::spread(std::shared_ptr<const Spreading> write, schema::Generation table,
                                     const Quorum& quorum) {
  struct Replies {
    Writes& owner;
    std::shared_ptr<const Spreading> write;
    Spread so_far;
    std::size_t left = 0;
    std::coroutine_handle<> waiter;

    void keep_hint(const Member& replica) const {
      owner.hints_.keep(owner.context_, replica, write->patch, *write->round);
    }

    void add(const Member& replica, Result<wire::Nothing> reply) {
      --left;
      if (reply) {
        so_far.answered.push_back(&replica);
        if (write->on_lasting && write->lasting.is_met_by(so_far.answered)) write->on_lasting();
      } else {
        keep_hint(replica);
        so_far.error = std::move(reply).error();
      }
      if (waiter) std::exchange(waiter, {}).resume();
    }
  };
  struct NextReply : std::suspend_always {
    Replies& replies;
    void await_suspend(std::coroutine_handle<> waiter) { replies.waiter = waiter; }
  };

  const auto replies = std::make_shared<Replies>(*this, write);
  for (const Member* replica : quorum.replicas()) {
    if (!context_.liveness.is_up(*replica)) {
      replies->keep_hint(*replica);
      continue;
    }
    ++replies->left;
    auto done = [replies, replica](Result<wire::Nothing> reply) { replies->add(*replica, std::move(reply)); };
    if (write->commit == nullptr) {
      bundler_.send(write->view, *replica, table, write->patch, std::move(done));
    } else {
      context_.messenger.send<wire::Nothing>({*write->view, *replica, context_.settings.timeouts.write},
                                             wire::PAXOS, *write->commit, std::move(done));
    }
  }
  Spread& outcome = replies->so_far;
  while (!(outcome.is_met = quorum.is_met_by(outcome.answered)) && !outcome.is_stale() && replies->left > 0)
    co_await NextReply{{}, *replies};
  co_return outcome;
}

Result<> Writes::check_available(const Outgoing& write, Consistency level) const {
  return Quorum::to_write(context_, *context_.view, write.table->keyspace, write.token, level)
      .check_available(context_.liveness);
}

Async<> Writes::replicate(Outgoing write, Consistency level, const char* write_type) {
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.write;
  while (true) {
    const View& view = *context_.view;
    schema::TablePtr table =
        write.is_fresh ? co_await view.current(*write.table) : view.table(write.table->generation);
    if (!table) co_return {};
    write.move_to(std::move(table));

    const std::string& keyspace = write.table->keyspace;
    const Quorum quorum = Quorum::to_write(context_, view, keyspace, write.token, level);
    if (is_left_behind(view, context_.self, *write.round))
      co_return quorum.timeout(ErrorCode::kWriteTimeout, {}, write_type);
    const auto sent = std::make_shared<Spreading>(context_.view, std::move(write.patch), write.round);
    if (write.on_lasting) {
      sent->on_lasting = write.on_lasting;
      sent->lasting = Quorum::to_write(context_, view, keyspace, write.token, lasting_level(view, write));
    }
    const Spread outcome = co_await spread(sent, write.table->generation, quorum);
    if (outcome.is_met) co_return {};
    if (!outcome.is_stale() || context_.runtime.now() > deadline)
      co_return quorum.timeout(ErrorCode::kWriteTimeout, outcome.answered, write_type, outcome.error);
    write.patch = sent->patch;
    co_await context_.back_off(kStalePause);
  }
}

// A replica that has just started would add a shard to the counter, which stays for ever. So it declines,
// unless all the others have.
Async<wire::Blob> Writes::ask_to_lead(const View& view, const Members& leaders, const Bytes& increments) {
  wire::Increments request;
  request.set_patch(increments);
  for (std::size_t asked = 0;; ++asked) {
    request.set_is_last_resort(asked == leaders.size());
    const Address to(view, *leaders[asked % leaders.size()], context_.settings.timeouts.write);
    Result<wire::Blob> led =
        co_await context_.messenger.call<wire::Blob>(to, wire::INCREMENT, request).attempt();
    if (led || led.error().code != kDeclined || request.is_last_resort()) co_return led;
  }
}

Async<> Writes::increment(Outgoing write, Consistency level) {
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.write;
  while (true) {
    const ViewPtr view = context_.view;
    write.move_to(co_await view->current(*write.table));
    const Quorum quorum = Quorum::to_write(context_, *view, write.table->keyspace, write.token, level);
    // Only a replica that is read from is sure to hold its own earlier shard.
    const Members leaders =
        by_nearness(context_, view->for_reads().replicas(write.table->keyspace, write.token));
    if (leaders.empty()) co_return quorum.timeout(ErrorCode::kWriteTimeout, {}, "COUNTER");
    Result<wire::Blob> led = co_await ask_to_lead(*view, leaders, write.patch).attempt();
    if (led) {
      const replica::Patch shards = co_await replica::decode_patch(led->data());
      if (shards.empty()) co_return {};
      if (shards.size() > 1 || replica::generation_of(shards.begin()->first) != write.table->generation)
        co_return fail(ErrorCode::kProtocol, "The leader of a counter answered for another partition");
      write.patch = std::move(*led->mutable_data());
      write.is_fresh = false;
      co_return co_await replicate(std::move(write), level, "COUNTER").attempt();
    }
    if (led.error().code != kStale || context_.runtime.now() > deadline)
      co_return quorum.timeout(ErrorCode::kWriteTimeout, {}, "COUNTER", led.error());
    co_await context_.back_off(kStalePause);
  }
}

}  // namespace sibila::cluster
