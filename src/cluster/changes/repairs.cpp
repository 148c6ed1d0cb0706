#include "cluster/changes/repairs.h"

#include "cluster/heal/scope.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kEntriesLoggedAtOnce = 4096;
constexpr std::size_t kBytesLoggedAtOnce = 512 << 10;

}  // namespace

replica::Provenance by_repair(const Context& context) {
  return {replica::Provenance::Kind::kRepair, context.view->state.step_epoch()};
}

Async<> await_logged(Context& context, schema::Generation table) {
  const schema::TablePtr found = context.view->table(table);
  if (!found || !replica::has_change_stream(*found)) co_return {};
  co_await completion_of(context.runtime,
                         [&](Completion<> done) { context.replica.writer().await_sync(std::move(done)); });
  co_return {};
}

Async<> log_unrepaired(StepCalls& calls, model::TokenRange tokens, Timestamp since) {
  Context& context = calls.context;
  if (!replica::has_change_stream(*co_await calls.table())) co_return {};
  replica::ChunkScope rest = chunk_scope_of(scope_of(context, calls.generation, tokens));
  rest.since = since;
  rest.most_entries = kEntriesLoggedAtOnce;
  rest.most_bytes = kBytesLoggedAtOnce;
  while (rest.keys.lower < rest.keys.upper) {
    const replica::Provenance provenance = by_repair(context);
    co_await calls.write_for_next_chunk(rest, [&](replica::Edit& edit, const replica::Chunk& chunk) {
      return context.replica.changes().add_changes(edit.batch, chunk.entries, provenance);
    });
  }
  co_return {};
}

}  // namespace sibila::cluster
