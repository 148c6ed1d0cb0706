#include "cluster/changes/exchange.h"

#include "cluster/changes/hosted_logs.h"
#include "cluster/changes/log_merge.h"
#include "ring/consistency.h"

namespace sibila::cluster {
namespace {

/// For so long a page is begun again when a member refuses it for a change of the cluster. Then that member
/// counts as unreachable.
constexpr Duration kPatienceWithStaleness = 1s;

Async<wire::LogPages> give_log_pages(Context& context, const wire::ChangeQuery& query) {
  const replica::Offset end = co_await await_end_of_logs(context);
  wire::LogPages reply;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    reply = TRY(read_log_pages(snapshot, context.replica.changes(), end, query));
    return {};
  });
  context.follow_control();
  reply.set_schema_epoch(context.view->state.schema_epoch());
  co_return reply;
}

Async<wire::SeenChanges> give_seen_changes(Context& context, const wire::ChangeIds& query) {
  wire::SeenChanges reply;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    reply = TRY(find_seen_changes(snapshot, query));
    return {};
  });
  co_return reply;
}

LogMerge::Circumstances circumstances_of(const View& view, const schema::Table& table) {
  const std::size_t members = view.active().size();
  // The smallest data centre's, since a write may have been at LOCAL_QUORUM there.
  std::size_t copies = view.layout.members().size();
  for (const auto& [centre, factor] : view.layout.factors(table.keyspace)) {
    if (factor > 0) copies = std::min(copies, static_cast<std::size_t>(factor));
  }
  const auto& losses = view.state.loss_epochs();
  return {.epoch = view.epoch(),
          .members = members,
          .quorum = copies / 2 + 1,
          .losses = static_cast<std::uint64_t>(losses.size()),
          .last_loss_epoch = losses.empty() ? 0 : *losses.rbegin()};
}

/// One try at a page, under one view. A kStale failure means that another is worth making.
class PageGathering {
 public:
  PageGathering(Context& context, const ChangeRequest& request, bool is_last_try)
      : context_(context), request_(request), is_last_try_(is_last_try) {}

  Async<ChangePage> run() {
    const schema::TablePtr table = co_await table_to_follow(*view_->schema, request_);
    const LogMerge::Circumstances circumstances = circumstances_of(*view_, *table);
    ChangePosition start = co_await ChangePosition::parse(request_.position, *table);
    if (start.epoch > view_->epoch())
      co_return fail(kStale, "The position is from a later state of the cluster than this node knows");
    LogMerge merge(table, std::move(start), request_.most_events, circumstances);
    co_await gather_pages(merge);
    co_await check_available(circumstances.quorum);
    co_await merge.merge(unreachable_.empty());
    co_await leave_out_the_seen(merge);
    ChangePage page = merge.finish();
    page.unreachable = std::move(unreachable_);
    co_return page;
  }

 private:
  Async<> gather_pages(LogMerge& merge) {
    const wire::ChangeQuery query = merge.query();
    std::vector<Async<wire::LogPages>> calls;
    for (const Member* member : view_->active()) {
      if (context_.liveness.is_up(*member)) {
        asked_.push_back(member);
        calls.push_back(context_.messenger.call<wire::LogPages>({*view_, *member}, wire::CHANGES, query));
      } else {
        unreachable_.push_back(member->endpoint());
      }
    }
    std::vector<Result<wire::LogPages>> replies = co_await results_of(context_.runtime, std::move(calls));
    for (std::size_t i = 0; i < replies.size(); ++i) {
      if (!replies[i]) {
        co_await bear(replies[i].error());
        unreachable_.push_back(asked_[i]->endpoint());
      } else if (replies[i]->schema_epoch() > view_->state.schema_epoch()) {
        co_return fail(kStale, "This node has yet to hear of a change of schema");
      } else {
        co_await merge.add(i, *std::move(replies[i]));
      }
    }
    co_return {};
  }

  /// A member that does not answer may cost the reader duplicates, and nothing else.
  Async<> leave_out_the_seen(LogMerge& merge) {
    std::vector<Async<wire::SeenChanges>> calls;
    for (std::size_t i = 0; i < asked_.size(); ++i) {
      if (std::optional<wire::ChangeIds> ids = merge.ids_for(i)) {
        calls.push_back(context_.messenger.call<wire::SeenChanges>({*view_, *asked_[i]}, wire::CHANGES_SEEN,
                                                                   *std::move(ids)));
      }
    }
    for (const Result<wire::SeenChanges>& seen : co_await results_of(context_.runtime, std::move(calls))) {
      if (seen) merge.leave_out(*seen);
      if (!seen) co_await bear(seen.error());
    }
    co_return {};
  }

  /// Fails if the page should be begun again, and not be made without that member.
  Result<> bear(const Error& error) const {
    const bool may_pass = error.code == kStale || context_.view->state.fence() != view_->state.fence();
    return may_pass && !is_last_try_ ? fail(kStale, "{}", error.message) : Result<>();
  }

  Result<> check_available(std::uint64_t quorum) const {
    const Consistency level = request_.consistency;
    const std::size_t members = view_->active().size();
    const bool takes_any = level == Consistency::kOne || level == Consistency::kLocalOne;
    const std::size_t spare = takes_any ? members - 1 : level == Consistency::kAll ? 0 : quorum - 1;
    if (unreachable_.size() <= spare) return {};
    return fail_with(
        ErrorCode::kUnavailable,
        fmt::format(
            "Cannot achieve consistency level {}: changes may be in the logs of {} nodes that cannot be "
            "reached, such as {}",
            ring::name_of(level), unreachable_.size(), unreachable_.front()),
        {.consistency = level,
         .required = static_cast<int>(members - spare),
         .received = static_cast<int>(members - unreachable_.size())});
  }

  Context& context_;
  const ChangeRequest& request_;
  const bool is_last_try_;
  const ViewPtr view_ = context_.view;
  Members asked_;
  std::vector<std::string> unreachable_;
};

}  // namespace

// A member takes writes only after a fence has gone up. So a node whose query passes the fence knows of every
// member that has a log.
void serve_changes(Context& context) {
  using Guard = Messenger::Guard;
  context.messenger.serve<wire::ChangeQuery>(
      wire::CHANGES, Guard::kFenced,
      [&context](const wire::ChangeQuery& query) { return give_log_pages(context, query); });
  context.messenger.serve<wire::ChangeIds>(
      wire::CHANGES_SEEN, Guard::kCaughtUp,
      [&context](const wire::ChangeIds& query) { return give_seen_changes(context, query); });
}

Async<> gather_changes(Context& context, ChangeRequest request, ChangePage& page) {
  const Duration deadline = context.runtime.now() + kPatienceWithStaleness;
  while (true) {
    const bool is_last_try = context.runtime.now() >= deadline;
    PageGathering gathering(context, request, is_last_try);
    Result<ChangePage> gathered = co_await gathering.run().attempt();
    if (gathered || gathered.error().code != kStale || is_last_try) {
      page = co_await std::move(gathered);
      co_return {};
    }
    co_await context.back_off(kStalePause);
  }
}

Async<replica::Offset> await_end_of_logs(Context& context) {
  return completion_of<replica::Offset>(context.runtime, [&context](Completion<replica::Offset> done) {
    context.replica.changes().await_end(std::move(done));
  });
}

}  // namespace sibila::cluster
