#include "cluster/heal/range_copy.h"

#include "cluster/changes/repairs.h"
#include "cluster/data/writes.h"
#include "cluster/heal/scope.h"
#include "cluster/heal/span_store.h"
#include "replica/range_import.h"

namespace sibila::cluster {
namespace {

constexpr store::TableId kCopies = table_of(replica::Section::kCopied);
constexpr std::size_t kEntriesCopied = 16 << 10;
constexpr std::size_t kBytesCopied = 512 << 10;

replica::ChunkScope scope_to_copy(const wire::Scope& scope) {
  replica::ChunkScope wanted = chunk_scope_of(scope);
  wanted.since = store::kNoTimestamp;
  wanted.most_entries = kEntriesCopied;
  wanted.most_bytes = kBytesCopied;
  return wanted;
}

Async<wire::Chunk> give_chunk(Context& context, const wire::Scope& scope) {
  const schema::TablePtr table = co_await table_to_show(context, scope);
  co_await context.await_fenced_jobs();
  replica::ChunkScope wanted = scope_to_copy(scope);
  wanted.takes_pages = !scope.refuses_pages();
  wire::Chunk reply;
  co_await context.inspect_in_background([&](store::Snapshot& snapshot) -> Result<> {
    const wire::Spans spans = TRY(read_spans(snapshot, table->generation));
    replica::Chunk chunk = TRY(replica::read_chunk(snapshot, table, wanted));
    const model::TokenRange tokens = tokens_between(scope.lower(), chunk.reached);
    if (const std::optional<Timestamp> since = unrepaired_since(spans, tokens))
      reply.set_unrepaired_since(*since);
    reply.set_entries(std::move(chunk.entries));
    reply.set_reached(std::move(chunk.reached));
    for (replica::Chunk::Page& page : chunk.pages) {
      wire::Chunk::Page& sent = *reply.add_pages();
      sent.set_place(page.place);
      sent.set_data(std::move(page.bytes));
    }
    return {};
  });
  co_await await_logged(context, table->generation);
  co_return reply;
}

replica::Chunk received(wire::Chunk reply) {
  replica::Chunk chunk{.entries = std::move(*reply.mutable_entries()), .reached = reply.reached()};
  for (wire::Chunk::Page& page : *reply.mutable_pages())
    chunk.pages.push_back({page.place(), std::move(*page.mutable_data())});
  return chunk;
}

class RangeCopy {
 public:
  RangeCopy(StepCalls& calls, Cleanup& cleanup, RangeToCopy range, Pace& pace)
      : context_(calls.context), calls_(calls), cleanup_(cleanup), range_(std::move(range)), pace_(pace) {}

  Async<> run() {
    co_await calls_.table();
    const Bytes note =
        big_endian(step_epoch_) + replica::token_prefix(calls_.generation, range_.tokens.first);
    bool is_copied = false;
    co_await context_.inspect([&](store::Snapshot& snapshot) -> Result<> {
      is_copied = TRY(store::get_entry(snapshot, kCopies, note)).has_value();
      return {};
    });
    if (is_copied) co_return {};

    for (wire::Scope rest = scope_of(context_, calls_.generation, range_.tokens);
         rest.lower() < rest.upper();) {
      const std::optional<replica::Chunk> chunk = co_await fetch(rest);
      if (!chunk) {
        // Another new replica may have copied it in time.
        unrepaired_since_ = store::kNoTimestamp;
        break;
      }
      co_await take(*chunk, chunk->reached == rest.upper());
      rest.set_lower(chunk->reached);
      if (rest.lower() < rest.upper()) range_.on_reached(replica::token_in(rest.lower()));
      co_await pace_.rest();
    }
    if (unrepaired_since_) co_await store_span();
    if (import_) co_await finish_import();
    if (unrepaired_since_) co_await log_unrepaired(calls_, range_.tokens, *unrepaired_since_);
    co_return co_await context_.local
        .write(
            [&](replica::Edit& edit) -> Result<> {
              edit.batch.put(kCopies, note, {});
              return {};
            },
            Durability::kNone)
        .attempt();
  }

 private:
  /// From the nearest source that answers. Nothing if all have been removed.
  Async<std::optional<replica::Chunk>> fetch(const wire::Scope& scope) {
    const ViewPtr view = context_.view;
    Members sources;
    for (const Bytes& id : range_.sources) {
      if (const Member* source = view->find(id); source != nullptr && source->status() != Member::GONE)
        sources.push_back(source);
    }
    if (sources.empty()) co_return std::nullopt;
    Failure failure = fail(ErrorCode::kConnection, "Node {} is down", sources.front()->endpoint());
    for (const Member* source : by_nearness(context_, sources)) {
      Result<wire::Chunk> reply =
          co_await calls_.call<wire::Chunk>(source->id(), wire::COPY, scope).attempt();
      if (!reply) {
        failure = Failure(std::move(reply).error());
        continue;
      }
      co_await check_reached(scope, reply->reached());
      if (reply->has_unrepaired_since())
        unrepaired_since_ = std::min(unrepaired_since_.value_or(INT64_MAX), reply->unrepaired_since());
      co_return received(*std::move(reply));
    }
    co_return failure;
  }

  Async<> take(const replica::Chunk& chunk, bool is_last) {
    // A few rows are not worth a file of their own.
    if (!import_ && is_last && chunk.pages.empty()) {
      wire::Mending mending;
      mending.set_patch(chunk.entries);
      mending.set_is_copy(true);
      if (!chunk.entries.empty()) co_await calls_.call(context_.self, wire::MEND, mending);
      co_return {};
    }
    const schema::TablePtr table = co_await calls_.table();
    if (!import_) import_ = context_.replica.begin_import(table->generation, range_.tokens);
    co_return co_await context_
        .inspect_in_background([&](store::Snapshot&) { return import_->add(*table, chunk); })
        .attempt();
  }

  /// What was unrepaired at the source is so here, and the source may leave with its spans.
  Async<> store_span() {
    return context_.local.write(
        [this](replica::Edit& edit) -> Result<> {
          store_spans(edit.batch, {{calls_.generation, range_.tokens, step_epoch_, *unrepaired_since_}});
          return {};
        },
        Durability::kNone);
  }

  Async<> finish_import() {
    const auto turn = co_await cleanup_.hold_off();
    co_await calls_.table();
    co_await context_.inspect([&](store::Snapshot&) { return import_->finish(); });
    // The build of an index that is made from now on finds the run.
    co_return co_await add_index_entries(calls_, range_.tokens, pace_).attempt();
  }

  Context& context_;
  StepCalls& calls_;
  Cleanup& cleanup_;
  const RangeToCopy range_;
  Pace& pace_;
  const std::uint64_t step_epoch_ = context_.view->state.step_epoch();
  std::unique_ptr<replica::RangeImport> import_;
  std::optional<Timestamp> unrepaired_since_;
};

}  // namespace

void serve_copies(Context& context) {
  context.messenger.serve<wire::Scope>(
      wire::COPY, Messenger::Guard::kFenced,
      [&context](const wire::Scope& scope) { return give_chunk(context, scope); });
}

Async<> copy_range(StepCalls& calls, Cleanup& cleanup, RangeToCopy range, Pace& pace) {
  RangeCopy copy(calls, cleanup, std::move(range), pace);
  co_return co_await copy.run().attempt();
}

Async<> add_index_entries(StepCalls& calls, model::TokenRange tokens, Pace& pace) {
  Context& context = calls.context;
  if (!context.replica.has_indexes(calls.generation)) co_return {};
  replica::ChunkScope rest = scope_to_copy(scope_of(context, calls.generation, tokens));
  while (rest.keys.lower < rest.keys.upper) {
    co_await calls.write_for_next_chunk(rest, [&](replica::Edit& edit, const replica::Chunk& chunk) {
      return context.replica.index_imported(edit, chunk.entries);
    });
    co_await pace.rest();
  }
  co_return {};
}

Async<> forget_copies(Context& context) {
  constexpr std::size_t kErasedAtOnce = 4096;
  const store::EntryRange earlier{.upper = big_endian(context.view->state.step_epoch()),
                                  .most_entries = kErasedAtOnce};
  while (true) {
    store::Entries notes;
    co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
      notes = TRY(store::list_entries(snapshot, kCopies, earlier));
      return {};
    });
    if (notes.empty()) co_return {};
    co_await context.local.write(
        [&](replica::Edit& edit) -> Result<> {
          for (const auto& [key, nothing] : notes) edit.batch.erase(kCopies, key);
          return {};
        },
        Durability::kNone);
  }
}

}  // namespace sibila::cluster
