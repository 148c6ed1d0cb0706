#include "cluster/data/service.h"

#include "base/turn.h"
#include "cluster/changes/repairs.h"
#include "cluster/counter_shards.h"
#include "cluster/data/digests.h"
#include "cluster/data/narrowing.h"
#include "cluster/data/read_request.h"
#include "cluster/data/row_codec.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kLargestReply = 1 << 20;
constexpr std::size_t kSmallestReply = 8 << 10;
/// A coordinator may have dozens of reads ahead, which must not starve the one that it needs now.
constexpr std::size_t kLargestReplyAhead = 32 << 10;
constexpr std::chrono::milliseconds kLongestReadAhead{250};
/// Fewer bytes of rows are sent though digests would do, since a difference in those costs a second trip.
constexpr std::size_t kWorthDigests = 1 << 10;

/// A large reply counts among the node's results from when it is read until its link counts it. Otherwise the
/// readers, which wait for room, would run ahead of a slow loop, and the link would drop what they had read.
class EncodingSink final : public model::RowSink {
 public:
  EncodingSink(Context& context, Narrowing& narrowing, std::size_t limit, std::size_t most_bytes)
      : narrowing_(narrowing), limit_(limit), most_bytes_(most_bytes), claim_(context.settings.results) {
    constexpr std::size_t kUsualRow = 511;
    reply.mutable_rows()->reserve(kUsualRow);
    reply.set_is_complete(true);
  }

  Next accept(const model::RowView& row) override {
    append_row(*reply.mutable_rows(), narrowing_.cut(row));
    reply.set_is_complete(++count_ < limit_ && reply.rows().size() < most_bytes_);
    if (reply.is_complete()) return Next::kRow;
    if (is_large()) claim_.resize(reply.rows().size());
    return Next::kStop;
  }

  /// It is sent in this turn.
  wire::Rows take_reply() {
    if (is_large()) Turn::defer([kept = std::move(claim_)] {});
    return std::move(reply);
  }

  wire::Rows reply;

 private:
  bool is_large() const { return reply.rows().size() >= kLargestReply; }

  Narrowing& narrowing_;
  std::size_t limit_;
  std::size_t most_bytes_;
  std::size_t count_ = 0;
  Budget::Claim claim_;
};

/// For after a read. The replica retires a table before the view does, and a read that began after that has
/// found no rows, which must not pass for missed writes.
Result<> check_held(const Context& context, schema::Generation generation) {
  if (context.replica.holds(generation)) return {};
  return fail(kStale, "The table has been dropped or truncated");
}

Async<wire::Rows> read_nearest_rows(Context& context, const wire::Read& request) {
  model::Read read;
  co_await to_read(request, *context.view, read);
  const model::Nearest nearest = co_await to_nearest(request, read);
  for (const model::TokenRange& tokens : nearest.tokens)
    co_await context.common.cordon.check(request.generation(), tokens);
  Narrowing narrowing = co_await Narrowing::from(request, read);
  read.nearest = &nearest;
  read.projection = narrowing.projection();
  const std::size_t most_bytes = context.settings.memory.largest_message() / 2;
  EncodingSink sink(context, narrowing, nearest.count, most_bytes);
  co_await completion_of(context.runtime, [&](Completion<> done) {
    context.replica.read_within(std::chrono::milliseconds(request.patience()), read, sink, std::move(done));
  });
  co_await check_held(context, request.generation());
  if (sink.reply.rows().size() >= most_bytes) {
    co_return invalid(
        "The nearest rows take more than {} MiB with their vectors: lower the LIMIT, or raise --memory",
        most_bytes >> 20);
  }
  co_return sink.take_reply();
}

Async<wire::Rows> read_rows(Context& context, const wire::Read& request, std::shared_ptr<void> at_work) {
  model::Read read;
  co_await to_read(request, *context.view, read);
  co_await context.common.cordon.check(request.generation(), {request.first_token(), request.last_token()});
  Narrowing narrowing;
  if (request.narrowed_size() > 0) narrowing = co_await Narrowing::from(request, read);
  read.projection = narrowing.projection();
  // The more reads are under way, the less each gives at a time.
  const std::size_t share = context.settings.memory.page() / context.common.loops.size() /
                            static_cast<std::size_t>(at_work.use_count());
  const std::size_t most_bytes = request.is_ahead() ? kLargestReplyAhead / 2 : kLargestReply;
  EncodingSink sink(context, narrowing, request.limit(), std::clamp(share, kSmallestReply, most_bytes));
  const std::chrono::milliseconds patience =
      request.is_ahead() ? kLongestReadAhead : std::chrono::milliseconds(request.patience());
  Result<> outcome = co_await completion_of(context.runtime, [&](Completion<> done) {
                       context.replica.read_within(patience, read, sink, std::move(done));
                     }).attempt();
  const std::size_t size = sink.reply.rows().size();
  if (request.is_ahead() && (!outcome || size > kLargestReplyAhead)) {
    wire::Rows withheld;
    withheld.set_is_withheld(true);
    co_return withheld;
  }
  co_await std::move(outcome);
  co_await check_held(context, request.generation());
  if (size >= kWorthDigests && !request.rows_from().empty() && request.rows_from() != context.self)
    co_return as_digests(sink.reply, *read.table);
  co_return sink.take_reply();
}

Async<wire::Blob> fetch_states(Context& context, const wire::Fetch& request) {
  for (const Bytes& key : request.row_keys()) co_await context.common.cordon.check(key);
  wire::Blob reply;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    replica::Patch patch;
    for (const Bytes& key : request.row_keys()) TRY(replica::add_row_state(snapshot, key, patch));
    reply.set_data(replica::encode_patch(patch));
    return {};
  });
  if (request.row_keys().empty()) co_return reply;
  const schema::Generation table = replica::generation_of(request.row_keys(0));
  co_await check_held(context, table);
  co_await await_logged(context, table);
  co_return reply;
}

Async<wire::Nothing> take_write(Context& context, const wire::Blob& request) {
  const Arrival arrival(context, request.data());
  const replica::Provenance provenance = request.is_repair() ? by_repair(context) : replica::Provenance();
  // A job with more than three references would be allocated.
  co_await context.local.write(
      [&arrival, &request, &provenance](replica::Edit& edit) {
        arrival.begin(edit);
        return arrival.context.replica.apply_encoded(edit, request.data(), provenance);
      },
      Durability::kAsConfigured);
  arrival.end();
  co_return wire::Nothing();
}

/// Always synced: a shard that others hold and its owner has lost would hide the owner's next increments.
Async<wire::Blob> take_increments(Context& context, const wire::Increments& request) {
  if (!request.is_last_resort() && !has_usual_shard(context))
    co_return fail(kDeclined, "Another replica can lead without adding a shard");
  co_await context.replica.check_room();
  const replica::Patch increments = co_await replica::decode_patch(request.patch());
  wire::Blob reply;
  const Arrival arrival(context, request.patch());
  co_await context.local.write(
      [&, shard_id = own_shard_id(context)](replica::Edit& edit) -> Result<> {
        arrival.begin(edit);
        const BytesView id(shard_id.data(), shard_id.size());
        const Result<replica::Patch> shards = context.replica.lead(edit, increments, id);
        // As when its page is damaged. The job has then written nothing.
        if (!shards && shards.error().code == ErrorCode::kIo && !request.is_last_resort())
          return fail(kDeclined, "{}", shards.error().message);
        reply.set_data(replica::encode_patch(TRY(shards)));
        return {};
      },
      Durability::kSynced);
  arrival.end();
  co_return reply;
}

}  // namespace

void serve_data(Context& context) {
  using Guard = Messenger::Guard;
  Messenger& messenger = context.messenger;
  messenger.serve<wire::Read>(wire::READ, Guard::kFenced,
                              [&context, at_work = std::make_shared<char>()](const wire::Read& request) {
                                return request.has_nearest() ? read_nearest_rows(context, request)
                                                             : read_rows(context, request, at_work);
                              });
  messenger.serve<wire::Fetch>(wire::FETCH, Guard::kFenced, [&context](const wire::Fetch& request) {
    return fetch_states(context, request);
  });
  messenger.serve<wire::Blob>(wire::WRITE, Guard::kFenced,
                              [&context](const wire::Blob& request) { return take_write(context, request); });
  messenger.serve<wire::Increments>(
      wire::INCREMENT, Guard::kOnce,
      [&context](const wire::Increments& request) { return take_increments(context, request); });
}

}  // namespace sibila::cluster
