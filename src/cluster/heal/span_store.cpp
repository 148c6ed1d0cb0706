#include "cluster/heal/span_store.h"

#include <set>

#include "model/token_ranges.h"

namespace sibila::cluster {
namespace {

using model::TokenRanges;
using replica::UnrepairedSpan;

constexpr store::TableId kSpans = table_of(replica::Section::kUnrepaired);

Result<Unrepaired::Spans> list_spans(store::Snapshot& snapshot, schema::Generation table) {
  const replica::KeyRange keys = replica::keys_of(table);
  Unrepaired::Spans spans;
  for (const auto& [key, nothing] : TRY(store::list_entries(snapshot, kSpans, {keys.lower, keys.upper})))
    spans.push_back(TRY(UnrepairedSpan::from_key(key)));
  return spans;
}

/// One for each range of tokens, which covers as much and lasts as long as all that it stands for.
Unrepaired::Spans joined(const Unrepaired::Spans& spans) {
  std::map<std::pair<ring::Token, ring::Token>, UnrepairedSpan> by_tokens;
  for (const UnrepairedSpan& span : spans) {
    UnrepairedSpan& all = by_tokens.try_emplace({span.tokens.first, span.tokens.last}, span).first->second;
    all.since = std::min(all.since, span.since);
    all.epoch = std::max(all.epoch, span.epoch);
  }
  Unrepaired::Spans fewer;
  for (const auto& [tokens, span] : by_tokens) fewer.push_back(span);
  return fewer;
}

/// Takes those tokens, which ascend, out of the spans from before that epoch. A loop relies only on spans of
/// its own fence, so it never misses these.
Async<> forget_spans(Context& context, schema::Generation table, TokenRanges tokens, std::uint64_t before) {
  store::Batch changes;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    Unrepaired::Spans old = TRY(list_spans(snapshot, table));
    std::erase_if(old, [&](const UnrepairedSpan& span) { return span.epoch >= before; });
    std::set<Bytes> kept;
    for (const UnrepairedSpan& span : joined(old)) {
      for (const model::TokenRange& left : without(span.tokens, tokens))
        kept.insert(UnrepairedSpan{table, left, span.epoch, span.since}.key());
    }
    for (const UnrepairedSpan& span : old) {
      if (kept.erase(span.key()) == 0) changes.erase(kSpans, span.key());
    }
    for (const Bytes& key : kept) changes.put(kSpans, key, {});
    return {};
  });
  if (changes.empty()) co_return {};
  co_await context.local.write(
      [&](replica::Edit& edit) -> Result<> {
        edit.batch.bytes += changes.bytes;
        return {};
      },
      Durability::kNone);
  co_return {};
}

Async<wire::Spans> give_spans(Context& context, const wire::SpanQuery& query) {
  co_await (query.syncs() ? context.await_earlier(Durability::kSynced) : context.await_fenced_jobs());
  wire::Spans reply;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    reply = TRY(read_spans(snapshot, query.generation()));
    for (const store::RunPtr& run : snapshot.version->runs_of(query.generation()))
      reply.set_table_bytes(reply.table_bytes() + run->bytes());
    return {};
  });
  reply.set_incarnation(context.common.boot + context.common.cordon.times_put_up());
  co_return reply;
}

// The fence has let it in, so its sender is at this node's step.
Async<wire::Nothing> take_repaired(Context& context, const wire::Repaired& repaired) {
  TokenRanges tokens;
  for (const wire::Span& span : repaired.spans()) {
    if (span.first_token() > span.last_token() ||
        (!tokens.empty() && span.first_token() <= tokens.back().last))
      co_return fail(ErrorCode::kProtocol, "The repaired ranges are out of order");
    tokens.push_back({span.first_token(), span.last_token()});
  }
  co_await forget_spans(context, repaired.generation(), std::move(tokens), context.view->state.step_epoch());
  co_return wire::Nothing();
}

/// From that one on.
Async<std::optional<schema::Generation>> next_table_with_spans(Context& context, schema::Generation from) {
  std::optional<schema::Generation> found;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    const store::EntryRange first{.lower = big_endian(from), .most_entries = 1};
    for (const auto& [key, nothing] : TRY(store::list_entries(snapshot, kSpans, first)))
      found = TRY(UnrepairedSpan::from_key(key)).table;
    return {};
  });
  co_return found;
}

}  // namespace

void serve_spans(Context& context) {
  constexpr auto kFenced = Messenger::Guard::kFenced;
  context.messenger.serve<wire::SpanQuery>(
      wire::UNREPAIRED, kFenced,
      [&context](const wire::SpanQuery& query) { return give_spans(context, query); });
  context.messenger.serve<wire::Repaired>(
      wire::REPAIRED, kFenced,
      [&context](const wire::Repaired& repaired) { return take_repaired(context, repaired); });
}

std::optional<Timestamp> unrepaired_since(const wire::Spans& spans, model::TokenRange tokens) {
  std::optional<Timestamp> since;
  for (const wire::Span& span : spans.spans()) {
    if (tokens.overlaps({span.first_token(), span.last_token()}))
      since = std::min(since.value_or(span.since()), span.since());
  }
  return since;
}

Result<wire::Spans> read_spans(store::Snapshot& snapshot, schema::Generation table) {
  wire::Spans spans;
  for (const UnrepairedSpan& stored : joined(TRY(list_spans(snapshot, table)))) {
    wire::Span& span = *spans.add_spans();
    span.set_first_token(stored.tokens.first);
    span.set_last_token(stored.tokens.last);
    span.set_since(stored.since);
  }
  return spans;
}

Async<> tidy_spans(Context& context, ViewPtr view) {
  const std::vector<model::TokenRange> ranges = view->ranges();
  for (schema::Generation from = 0;;) {
    const std::optional<schema::Generation> generation = co_await next_table_with_spans(context, from);
    co_await context.check_step_of(*view);
    if (!generation) co_return {};
    const schema::TablePtr table = view->table(*generation);
    TokenRanges unheld;
    for (const model::TokenRange& range : ranges) {
      if (!table || !includes(view->layout.replicas(table->keyspace, range.last), context.self))
        append_range(unheld, range);
    }
    co_await forget_spans(context, *generation, std::move(unheld), view->state.step_epoch());
    from = *generation + 1;
  }
}

}  // namespace sibila::cluster
