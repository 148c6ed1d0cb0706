#pragma once

#include "cluster/context.h"
#include "replica/chunk.h"

namespace sibila::cluster {

/// The requests that one step makes about one table. Each is placed by the latest view, and tried a few
/// times. All fail once the step has ended or the table has gone. Any table's DROP or TRUNCATE raises the
/// fence, so a try that has met a new one does not count.
class StepCalls {
 public:
  static constexpr Duration kTimeout = 15s;

  /// With kPlacement it outlasts the steps of a round of repair, and ends only when ranges move.
  enum class Span { kStep, kPlacement };

  StepCalls(Context& control, const View& step, schema::Generation table, Span span = Span::kStep)
      : context(control), generation(table), step_(step), span_(span) {}

  Result<schema::TablePtr> table() const;
  /// Whether a failure is of no account, since the table has been dropped or truncated.
  bool is_table_gone() const { return context.view->table(generation) == nullptr; }

  using Attempt = std::function<Async<>(const View& view, const Member& member)>;
  /// It gives up at once on a member that is down, or whose disk fails it.
  Async<> persist(Bytes member_id, Attempt attempt);

  /// `request` must last until this ends. The member may be this node.
  template <typename Reply = wire::Nothing, typename Request>
  Async<Reply> call(Bytes member_id, wire::Kind kind, const Request& request) {
    Reply reply;
    co_await persist(std::move(member_id), [&](const View& view, const Member& member) {
      return call_once({view, member, kTimeout}, kind, request, reply);
    });
    co_return reply;
  }

  using ChunkJob = std::function<Result<>(replica::Edit&, const replica::Chunk&)>;
  /// Reads the next chunk of this node's rows, runs an unsynced job on it, and takes it off `rest`.
  Async<> write_for_next_chunk(replica::ChunkScope& rest, ChunkJob job);

  Context& context;
  const schema::Generation generation;

 private:
  template <typename Request, typename Reply>
  Async<> call_once(Address to, wire::Kind kind, const Request& request, Reply& reply) {
    reply = co_await context.messenger.call<Reply>(std::move(to), kind, request);
    co_return {};
  }

  const View& step_;
  const Span span_;
};

}  // namespace sibila::cluster
