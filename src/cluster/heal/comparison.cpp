#include "cluster/heal/comparison.h"

#include <deque>

#include <boost/unordered/unordered_flat_set.hpp>

#include "cluster/changes/repairs.h"
#include "cluster/heal/scope.h"
#include "store/checksum.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kEntriesCompared = 4096;
constexpr std::size_t kBytesCompared = 512 << 10;
/// A replica that is asked reads further than the asker did, since it may have more between the same keys.
constexpr std::size_t kRoomOfTheAsked = 2;

Async<replica::Chunk> read_to_compare(Context& context, const wire::Scope& scope, std::size_t room) {
  const schema::TablePtr table = co_await table_to_show(context, scope);
  co_await context.await_fenced_jobs();
  replica::ChunkScope wanted = chunk_scope_of(scope);
  wanted.most_entries = room * kEntriesCompared;
  wanted.most_bytes = room * kBytesCompared;
  replica::Chunk chunk;
  co_await context.inspect_in_background([&](store::Snapshot& snapshot) -> Result<> {
    chunk = TRY(replica::read_chunk(snapshot, table, wanted));
    return {};
  });
  co_await await_logged(context, table->generation);
  co_return chunk;
}

void for_each_entry(BytesView entries, const std::invocable<BytesView> auto& visit) {
  for (store::BatchReader reader(entries); !reader.rest().empty();) visit(reader.take_partition());
}

Async<wire::Difference> find_difference(Context& context, const wire::Compare& request) {
  const replica::Chunk own = co_await read_to_compare(context, request.scope(), kRoomOfTheAsked);
  wire::Difference reply;
  if (request.has_digest()) {
    reply.set_is_same(own.reached == request.scope().upper() &&
                      store::checksum(own.entries, request.seed()) == request.digest());
    co_return reply;
  }
  boost::unordered_flat_set<std::uint64_t> unmatched(request.hashes().begin(), request.hashes().end());
  for_each_entry(own.entries, [&](BytesView entry) {
    if (unmatched.erase(store::checksum(entry, request.seed())) == 0) reply.mutable_patch()->append(entry);
  });
  for (int i = 0; i < request.hashes_size(); ++i) {
    if (unmatched.contains(request.hashes(i))) reply.add_lacking(static_cast<std::uint32_t>(i));
  }
  reply.set_reached(own.reached);
  co_return reply;
}

Async<wire::Nothing> take_mending(Context& context, const wire::Mending& mending) {
  // A move goes on regardless, since it may be what relieves this disk.
  if (!context.view->target) co_await context.replica.check_room();
  Arrival arrival(context, mending.patch());
  // Or the next round would compare all that this one has mended, and so would each after it.
  for (replica::UnrepairedSpan& span : arrival.spans) {
    if (mending.is_from_primary()) span.epoch = context.view->state.step_epoch() - 1;
  }
  const replica::Provenance provenance =
      mending.is_copy() ? replica::Provenance{replica::Provenance::Kind::kCopy} : by_repair(context);
  co_await context.local.write(
      [&](replica::Edit& edit) {
        arrival.begin(edit);
        return context.replica.apply_encoded(edit, mending.patch(), provenance);
      },
      Durability::kNone);
  arrival.end();
  co_return wire::Nothing();
}

}  // namespace

/// Those that this node is known to have, in the order in which it came by them.
class Comparison::Entries {
 public:
  explicit Entries(std::uint64_t seed) : seed_(seed) {}

  void add(Bytes entries) {
    for_each_entry(owned_.emplace_back(std::move(entries)), [this](BytesView entry) {
      all_.push_back(entry);
      hashes_.push_back(store::checksum(entry, seed_));
    });
  }

  const std::vector<std::uint64_t>& hashes() const { return hashes_; }

  Result<Bytes> patch_of(const google::protobuf::RepeatedField<std::uint32_t>& chosen) const {
    Bytes patch;
    for (const std::uint32_t index : chosen) {
      if (index >= all_.size()) return fail(ErrorCode::kProtocol, "Another node lacks what was not offered");
      patch += all_[index];
    }
    return patch;
  }

 private:
  const std::uint64_t seed_;
  std::deque<Bytes> owned_;
  std::vector<BytesView> all_;
  std::vector<std::uint64_t> hashes_;
};

void serve_comparisons(Context& context) {
  constexpr auto kFenced = Messenger::Guard::kFenced;
  context.messenger.serve<wire::Compare>(wire::COMPARE, kFenced, [&context](const wire::Compare& request) {
    return find_difference(context, request);
  });
  context.messenger.serve<wire::Mending>(wire::MEND, kFenced, [&context](const wire::Mending& mending) {
    return take_mending(context, mending);
  });
}

Async<> Comparison::run(model::TokenRange tokens, std::optional<Timestamp> since) {
  wire::Scope rest = scope_of(calls_.context, calls_.generation, tokens);
  if (since) {
    rest.set_since(*since);
    // A tombstone that one replica has purged may hide an unrepaired write on another. So those count too.
    rest.set_repaired(replica::Horizons().repaired);
  }
  while (rest.lower() < rest.upper() && !others_.empty()) {
    co_await calls_.table();
    wire::Scope compared = rest;
    co_await compare_chunk(compared);
    rest.set_lower(compared.upper());
    co_await pace_.rest();
  }
  co_return outcome_;
}

Async<> Comparison::compare_chunk(wire::Scope& scope) {
  replica::Chunk chunk = co_await read_to_compare(calls_.context, scope, 1);
  scope.set_upper(chunk.reached);
  wire::Compare request;
  *request.mutable_scope() = scope;
  request.set_seed(seed_);
  request.set_digest(store::checksum(chunk.entries, seed_));

  const std::vector<Bytes> asked = others_;
  std::vector<Async<wire::Difference>> calls;
  for (const Bytes& other : asked)
    calls.push_back(calls_.call<wire::Difference>(other, wire::COMPARE, request));
  const std::vector<Result<wire::Difference>> replies =
      co_await results_of(calls_.context.runtime, std::move(calls));
  std::vector<Bytes> equal;
  std::vector<Bytes> differing;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (replies[i]) {
      (replies[i]->is_same() ? equal : differing).push_back(asked[i]);
    } else {
      leave_out(asked[i], replies[i].error());
    }
  }
  if (differing.empty()) co_return {};

  Entries own(seed_);
  own.add(std::move(chunk.entries));
  for (const Bytes& other : differing) {
    const Result<> exchanged = co_await exchange(other, scope, own, equal).attempt();
    exchanged ? equal.push_back(other) : leave_out(other, exchanged.error());
  }
  co_return {};
}

// If the replica stops short of the scope's end, it seems to lack the entries beyond. Sending those does no
// harm, and the next chunk has them again.
Async<> Comparison::exchange(Bytes other, wire::Scope& scope, Entries& own, std::vector<Bytes> equal) {
  wire::Compare request;
  *request.mutable_scope() = scope;
  request.set_seed(seed_);
  request.mutable_hashes()->Add(own.hashes().begin(), own.hashes().end());
  const auto difference = co_await calls_.call<wire::Difference>(other, wire::COMPARE, request);
  co_await check_reached(scope, difference.reached());
  Bytes lacking = co_await own.patch_of(difference.lacking());
  scope.set_upper(difference.reached());

  if (role_ == Role::kTaker) equal.clear();
  equal.push_back(calls_.context.self);
  for (const Bytes& replica : equal) {
    if (const Result<> mended = co_await mend(replica, difference.patch()).attempt(); !mended)
      leave_out(replica, mended.error());
  }
  own.add(difference.patch());
  if (role_ != Role::kTaker) co_await mend(std::move(other), std::move(lacking));
  co_return {};
}

Async<> Comparison::mend(Bytes replica, Bytes patch) {
  if (patch.empty()) co_return {};
  wire::Mending mending;
  mending.set_patch(std::move(patch));
  mending.set_is_from_primary(role_ == Role::kPrimary);
  co_await calls_.call(std::move(replica), wire::MEND, mending);
  co_return {};
}

void Comparison::leave_out(const Bytes& replica, const Error& cause) {
  std::erase(others_, replica);
  // A taker that cannot store has no reason to go on.
  if (role_ == Role::kTaker && replica == calls_.context.self) others_.clear();
  outcome_ = Failure(cause);
}

}  // namespace sibila::cluster
