#include "cluster/data/writes.h"

namespace sibila::cluster {
namespace {

/// The replicas that have stored a write, counted for its `on_lasting`.
struct StoredCopies {
  ViewPtr view;  ///< It owns the members.
  Quorum lasting;
  std::function<void()> on_lasting;
  Members replicas;

  void add(const Member& replica) {
    replicas.push_back(&replica);
    if (lasting.is_met_by(replicas)) on_lasting();
  }
};

Completion<wire::Nothing> counting(std::shared_ptr<StoredCopies> copies, const Member& replica,
                                   Completion<wire::Nothing> done) {
  return
      [counted = std::move(copies), &replica, next = std::move(done)](Result<wire::Nothing> reply) mutable {
        if (reply) counted->add(replica);
        next(std::move(reply));
      };
}

}  // namespace

Bytes Outgoing::encode(schema::Generation generation) const {
  constexpr std::size_t kUsualSize = 191;
  Bytes encoded;
  encoded.reserve(kUsualSize);
  replica::append_partition(encoded, replica::partition_prefix(generation, partition_key), patch);
  return encoded;
}

Consistency lasting_level(const View& view, const Outgoing& write) {
  for (const Layout* layout : view.for_writes()) {
    const Members replicas = layout->replicas(write.table->keyspace, write.token());
    if (std::ssize(replicas) - std::ranges::count(replicas, Member::GONE, &Member::status) < 2)
      return Consistency::kOne;
  }
  return Consistency::kTwo;
}

Members by_nearness(const Context& context, Members members) {
  members = context.liveness.up_among(std::move(members));
  const auto distance = [&](const Member* member) {
    if (context.liveness.refuses_writes(*member)) return 3;
    return member->id() == context.self ? 0 : member->data_centre() == context.settings.data_centre ? 1 : 2;
  };
  // Stable, without the buffer that stable_sort would allocate.
  for (auto next = members.begin(); next != members.end(); ++next)
    std::rotate(std::ranges::upper_bound(members.begin(), next, distance(*next), {}, distance), next,
                next + 1);
  return members;
}

Async<Writes::Spread> Writes::spread(ViewPtr view, const Members& replicas, const Quorum& quorum, Hint hint,
                                     Send send) {
  /// Replies may come after the quorum's.
  struct Awaited {
    ViewPtr view;
    Hint hint;
    Hints& hints;
    Mailbox<std::pair<const Member*, Result<wire::Nothing>>> box;

    void keep_hint(const Member& replica) const { hints.keep(replica, hint.patch, *hint.round); }
  };
  auto awaited = std::make_shared<const Awaited>(std::move(view), std::move(hint), hints_,
                                                 decltype(Awaited::box)(context_.runtime));
  std::size_t left = 0;
  for (const Member* replica : replicas) {
    if (!context_.liveness.is_up(*replica)) {
      awaited->keep_hint(*replica);
      continue;
    }
    ++left;
    send(*replica, awaited->hint.patch, [kept = awaited, replica](Result<wire::Nothing> reply) {
      if (!reply) kept->keep_hint(*replica);
      kept->box.hand_over({replica, std::move(reply)});
    });
  }
  Spread outcome;
  for (; !(outcome.is_met = quorum.is_met_by(outcome.answered)) && !outcome.is_stale() && left > 0; --left) {
    const auto [replica, reply] = co_await awaited->box.next();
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
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.write;
  while (true) {
    const ViewPtr view = context_.view;
    const schema::TablePtr table =
        write.is_fresh ? co_await view->current(*write.table) : view->table(write.table->generation);
    if (!table) co_return {};
    const ring::Token token = write.token();
    const Quorum quorum = Quorum::to_write(context_, *view, table->keyspace, token, level);
    std::shared_ptr<StoredCopies> copies;
    if (write.on_lasting) {
      copies = std::make_shared<StoredCopies>(
          view, Quorum::to_write(context_, *view, table->keyspace, token, lasting_level(*view, write)),
          write.on_lasting);
    }
    const auto send = [&, generation = table->generation](const Member& to, BytesView patch, auto done) {
      if (copies) done = counting(copies, to, std::move(done));
      bundler_.send(view, to, generation, patch, std::move(done));
    };
    const Spread outcome = co_await spread(view, view->write_replicas(table->keyspace, token), quorum,
                                           {write.encode(table->generation), write.round}, std::cref(send));
    if (outcome.is_met) co_return {};
    if (!outcome.is_stale() || context_.runtime.now() > deadline)
      co_return quorum.timeout(ErrorCode::kWriteTimeout, outcome.answered, write_type, outcome.error);
    co_await context_.back_off(kStalePause);
  }
}

Async<> Writes::increment(Outgoing write, Consistency level) {
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.write;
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
            .call<wire::Blob>({*view, *leaders.front(), context_.settings.timeouts.write}, wire::INCREMENT,
                              std::move(request))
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
