#include "cluster/coordinator/writes.h"

namespace sibila::cluster {

Bytes Outgoing::encode(schema::Generation generation) const {
  Bytes encoded;
  replica::append_partition(encoded, replica::partition_prefix(generation, partition_key), patch);
  return encoded;
}

Members by_nearness(const Context& context, Members members) {
  members = context.liveness.up_among(std::move(members));
  std::ranges::stable_sort(members, {}, [&](const Member* member) {
    return member->id() == context.self ? 0 : member->data_centre() == context.settings.data_centre ? 1 : 2;
  });
  return members;
}

Async<Writes::Spread> Writes::spread(ViewPtr view, const Members& replicas, const Quorum& quorum,
                                     wire::Kind kind, const google::protobuf::MessageLite& request,
                                     Hint hint) {
  const Mailbox<std::pair<const Member*, Result<wire::Nothing>>> box(context_.runtime);
  const auto shared = std::make_shared<const Hint>(std::move(hint));
  Members hopes;
  for (const Member* replica : replicas) {
    if (!context_.liveness.is_up(*replica)) {
      hints_.keep(*replica, shared->patch, *shared->round);
      continue;
    }
    hopes.push_back(replica);
    context_.messenger.send<wire::Nothing>({*view, *replica}, kind, request,
                                           [this, view, replica, shared, box](Result<wire::Nothing> reply) {
                                             if (!reply) hints_.keep(*replica, shared->patch, *shared->round);
                                             box.put({replica, std::move(reply)});
                                           });
  }
  Spread outcome;
  for (std::size_t left = hopes.size();
       !(outcome.is_met = quorum.is_met_by(outcome.answered)) && !outcome.is_stale() && left > 0; --left) {
    const auto [replica, reply] = co_await box.next();
    if (reply) outcome.answered.push_back(replica);
    if (!reply) outcome.error = reply.error();
  }
  co_return outcome;
}

Result<> Writes::check_available(const Outgoing& write, Consistency level) const {
  return Quorum::to_write(context_, *context_.view, write.table->keyspace, write.token(), level)
      .check_available(context_.liveness);
}

Async<> Writes::replicate(Outgoing write, Consistency level, std::string write_type) {
  const Duration deadline = context_.runtime.now() + kCallTimeout;
  while (true) {
    const ViewPtr view = context_.view;
    const schema::TablePtr table =
        write.is_fresh ? co_await view->current(*write.table) : view->table(write.table->generation);
    if (!table) co_return {};
    const Quorum quorum = Quorum::to_write(context_, *view, table->keyspace, write.token(), level);
    wire::Blob request;
    request.set_data(write.encode(table->generation));
    const Spread outcome = co_await spread(view, view->write_replicas(table->keyspace, write.token()), quorum,
                                           wire::WRITE, request, {request.data(), write.round});
    if (outcome.is_met) co_return {};
    if (!outcome.is_stale() || context_.runtime.now() > deadline)
      co_return quorum.timeout(ErrorCode::kWriteTimeout, outcome.answered, write_type, outcome.error);
    co_await context_.back_off(kStalePause);
  }
}

Async<> Writes::increment(Outgoing write, Consistency level) {
  const Duration deadline = context_.runtime.now() + kCallTimeout;
  while (true) {
    const ViewPtr view = context_.view;
    write.table = co_await view->current(*write.table);
    const Quorum quorum = Quorum::to_write(context_, *view, write.table->keyspace, write.token(), level);
    // Only a replica that is read from is sure to hold its own earlier shard.
    const Members leaders =
        by_nearness(context_, view->for_reads().replicas(write.table->keyspace, write.token()));
    if (leaders.empty()) co_return quorum.timeout(ErrorCode::kWriteTimeout, {}, "COUNTER");
    wire::Blob request;
    request.set_data(write.encode(write.table->generation));
    const Result<wire::Blob> led =
        co_await context_.messenger
            .call<wire::Blob>({*view, *leaders.front()}, wire::INCREMENT, std::move(request))
            .attempt();
    if (led) {
      replica::Patch shards = co_await replica::decode_patch(led->data());
      if (shards.empty()) co_return {};
      write.patch = std::move(shards.begin()->second);
      write.is_fresh = false;
      co_return co_await replicate(std::move(write), level, "COUNTER").attempt();
    }
    if (led.error().code != kStale || context_.runtime.now() > deadline)
      co_return quorum.timeout(ErrorCode::kWriteTimeout, {}, "COUNTER", led.error());
    co_await context_.back_off(kStalePause);
  }
}

}  // namespace sibila::cluster
