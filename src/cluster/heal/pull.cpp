#include "cluster/heal/pull.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kFanOut = 16;
constexpr std::size_t kKeysInLeaf = 16;
constexpr std::size_t kKeysInRoot = kKeysInLeaf * kFanOut * kFanOut;
constexpr std::size_t kKeysInReply = 2048;
constexpr std::size_t kBytesInExcerpt = 2 << 20;
constexpr Duration kComparisonTimeout = 15s;
constexpr int kRestFactor = 3;

struct Hashed {
  replica::Excerpt excerpt;
  Bytes digest;
};

Async<Hashed> hash_some(Context& context, const schema::Table& table, replica::KeyRange keys,
                        std::size_t budget, std::size_t bytes, replica::Horizons horizons) {
  Hashed hashed;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    hashed.excerpt = TRY(replica::read_excerpt(snapshot, table, keys, budget, bytes));
    TRY(replica::normalise(hashed.excerpt.patch, table, horizons));
    hashed.digest = TRY(replica::digest_of(hashed.excerpt.patch));
    return {};
  });
  co_return hashed;
}

Async<wire::Difference> compare(Context& context, wire::Compare request) {
  if (request.lower().size() < replica::kGenerationSize)
    co_return fail(ErrorCode::kProtocol, "That is no key");
  const schema::TablePtr table = context.view->table(replica::generation_of(request.lower()));
  if (!table) co_return fail(kStale, "The table has been dropped or truncated");
  // The writes that were let in before the fence went up may still be under way.
  co_await context.await_earlier(Durability::kNone);
  const bool wants_data = request.wants_data();
  const Hashed own = co_await hash_some(
      context, *table,
      {request.lower(), std::min(request.upper(), replica::keys_of(table->generation).upper)},
      wants_data ? kKeysInReply : 4 * kKeysInRoot, (wants_data ? 1 : 4) * kBytesInExcerpt,
      {request.expired(), request.repaired()});
  wire::Difference reply;
  reply.set_is_same(own.excerpt.reached == request.upper() && own.digest == request.digest());
  if (reply.is_same() || !wants_data) co_return reply;
  reply.set_patch(replica::encode_patch(own.excerpt.patch));
  reply.set_reached(own.excerpt.reached);
  co_return reply;
}

class Pulling {
 public:
  Pulling(Context& context, const View& view, const Member& source, const schema::Table& table,
          Bytes& done_below, bool is_gentle)
      : context_(context),
        view_(view),
        source_(view, source),
        table_(table),
        done_below_(done_below),
        is_gentle_(is_gentle) {
    source_.timeout = kComparisonTimeout;
  }

  Async<> pull(replica::KeyRange keys, std::size_t budget) {
    while (keys.lower < keys.upper) {
      Hashed own = co_await hash_some(context_, table_, keys, budget, kBytesInExcerpt, horizons_);
      own.excerpt.patch.clear();
      wire::Compare request;
      request.set_lower(std::exchange(keys.lower, own.excerpt.reached));
      request.set_upper(own.excerpt.reached);
      request.set_digest(own.digest);
      request.set_wants_data(budget <= kKeysInLeaf || own.excerpt.keys <= kKeysInLeaf);
      request.set_expired(horizons_.expired);
      request.set_repaired(horizons_.repaired);
      if (request.wants_data()) {
        co_await copy(std::move(request));
      } else if (!(co_await ask(request)).is_same()) {
        co_await pull({request.lower(), request.upper()}, budget / kFanOut);
      }
      co_await advance_to(keys.lower);
    }
    co_return {};
  }

 private:
  Async<wire::Difference> ask(const wire::Compare& request) {
    return context_.messenger.call<wire::Difference>(source_, wire::COMPARE, request);
  }

  /// It rests only after progress, since a fence that goes up meanwhile ends the pull.
  Async<> advance_to(Bytes key) {
    done_below_ = std::move(key);
    if (const Duration worked = context_.runtime.now() - rested_at_; is_gentle_ && worked > 20ms) {
      co_await context_.runtime.sleep(std::min<Duration>(worked * kRestFactor, 1s));
      rested_at_ = context_.runtime.now();
    }
    co_return {};
  }

  Async<> copy(wire::Compare request) {
    while (request.lower() < request.upper()) {
      const wire::Difference theirs = co_await ask(request);
      if (theirs.is_same()) break;
      if (theirs.reached() <= request.lower())
        co_return fail(ErrorCode::kProtocol, "Node {} sent no rows", source_.endpoint);
      // A move goes on regardless, since it may be what relieves this disk.
      if (!view_.target) co_await context_.replica.check_room();
      const replica::Patch patch = co_await replica::decode_patch(theirs.patch());
      co_await context_.write_under(view_,
                                    [&](replica::Edit& edit) { return context_.replica.apply(edit, patch); });
      co_await advance_to(theirs.reached());
      request.set_lower(theirs.reached());
      request.clear_digest();
    }
    co_return {};
  }

  Context& context_;
  const View& view_;
  Address source_;
  const schema::Table& table_;
  Bytes& done_below_;
  const bool is_gentle_;
  const replica::Horizons horizons_ = context_.horizons();
  Duration rested_at_ = context_.runtime.now();
};

}  // namespace

void serve_comparisons(Context& context) {
  context.messenger.serve<wire::Compare>(
      wire::COMPARE, Messenger::Guard::kFenced,
      [&context](wire::Compare request) { return compare(context, std::move(request)); });
}

Async<> pull(Context& context, const View& view, const Member& source, const schema::Table& table,
             replica::KeyRange& keys, bool is_gentle) {
  Pulling pulling(context, view, source, table, keys.lower, is_gentle);
  co_return co_await pulling.pull(keys, kKeysInRoot).attempt();
}

}  // namespace sibila::cluster
