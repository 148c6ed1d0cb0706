#include "cluster/data/reconcile.h"

#include "replica/soundness.h"

namespace sibila::cluster {
namespace {

struct RowOrder {
  bool reversed;

  bool operator()(const model::RowView* a, const model::RowView* b) const {
    const auto partition = [](const model::RowView* row) {
      return std::tuple(row->token, row->partition_key, row->static_only);
    };
    if (partition(a) != partition(b)) return partition(a) < partition(b);
    return reversed ? a->clustering_key > b->clustering_key : a->clustering_key < b->clustering_key;
  }
};

struct Witnesses {
  BytesView encoded;
  std::size_t agreeing = 0;
};

bool are_alike(const wire::Rows& a, const wire::Rows& b) {
  return a.is_complete() == b.is_complete() && a.rows() == b.rows();
}

Failure try_again() {
  return fail(kStale, "A replica failed during the read");
}

Async<replica::Patch> merge_and_repair(Context& context, const View& view, const schema::Table& table,
                                       const Members& replicas, wire::Fetch fetch, bool heals) {
  std::vector<Async<wire::Blob>> fetches;
  const Duration timeout = context.settings.timeouts.read;
  for (const Member* replica : replicas)
    fetches.push_back(context.messenger.call<wire::Blob>({view, *replica, timeout}, wire::FETCH, fetch));
  const replica::Horizons horizons = context.horizons();
  replica::Patch merged;
  std::vector<replica::Patch> states;
  for (const Result<wire::Blob>& reply : co_await results_of(context.runtime, std::move(fetches))) {
    if (!reply) co_return try_again();
    states.push_back(co_await replica::decode_patch(reply->data()));
    for (const auto& [prefix, partition] : states.back())
      co_await replica::check_partition(table, prefix, partition);
    co_await replica::merge_into(merged, states.back());
  }
  if (!heals) co_return merged;

  replica::Patch whole = merged;
  co_await replica::normalise(whole, table, horizons);
  std::vector<Async<wire::Nothing>> repairs;
  for (std::size_t i = 0; i < replicas.size(); ++i) {
    co_await replica::normalise(states[i], table, horizons);
    wire::Blob lacking;
    lacking.set_is_repair(true);
    for (const auto& [prefix, partition] : whole) {
      // An old cell that went along with a new one would have the next round of repair look that far back.
      const replica::PartitionPatch missed = co_await replica::lacking_in(states[i][prefix], partition);
      if (missed != replica::PartitionPatch())
        replica::append_partition(*lacking.mutable_data(), prefix, missed);
    }
    if (!lacking.data().empty())
      repairs.push_back(
          context.messenger.call({view, *replicas[i], timeout}, wire::WRITE, std::move(lacking)));
  }
  for (const Result<wire::Nothing>& repaired : co_await results_of(context.runtime, std::move(repairs))) {
    if (!repaired)
      co_return repaired.error().code == ErrorCode::kIo ? Failure(repaired.error()) : try_again();
  }
  co_return merged;
}

model::Position position_after(const model::RowView& row) {
  return {Bytes(row.partition_key),
          row.static_only ? std::nullopt : std::optional<Bytes>(row.clustering_key)};
}

/// Row by row. `stretch` has the first reply decoded.
Async<> resolve_differences(Context& context, const View& view, const schema::Table& table,
                            const model::Read& read, const Poll<wire::Rows>& answers, bool can_agree,
                            Stretch& stretch) {
  const RowOrder before{read.reversed};
  std::map<const model::RowView*, Witnesses, RowOrder> seen(before);
  const model::RowView* bound = nullptr;
  for (const wire::Rows& reply : answers.replies) {
    const bool is_first = &reply == &answers.replies.front();
    DecodedRows& decoded = is_first ? stretch.first_reply : stretch.other_replies.emplace_back();
    if (!is_first) co_await decoded.decode(reply.rows(), table);
    co_await decoded.check(table);
    for (const DecodedRows::Row& row : decoded.rows()) {
      Witnesses& witnesses = seen.try_emplace(&row.view, row.encoded).first->second;
      witnesses.agreeing += witnesses.encoded == row.encoded ? 1 : 0;
    }
    if (reply.is_complete() || decoded.rows().empty()) continue;
    if (const model::RowView* last = &decoded.rows().back().view; bound == nullptr || before(last, bound))
      bound = last;
  }
  if (bound != nullptr) {
    seen.erase(seen.upper_bound(bound), seen.end());
    stretch.end = position_after(*bound);
  }

  const auto is_disputed = [&](const Witnesses& witnesses) {
    return !can_agree || witnesses.agreeing < answers.replies.size();
  };
  wire::Fetch fetch;
  Bytes last_prefix;
  for (const auto& [row, witnesses] : seen) {
    if (!is_disputed(witnesses)) continue;
    const Bytes prefix = replica::partition_prefix(table.generation, row->partition_key);
    if (table.static_size > 0 && std::exchange(last_prefix, prefix) != prefix)
      fetch.add_row_keys(prefix + replica::static_place());
    if (!row->static_only) fetch.add_row_keys(prefix + replica::row_place(row->clustering_key));
  }
  replica::Patch merged;
  stretch.was_disputed = !fetch.row_keys().empty();
  if (stretch.was_disputed)
    merged = co_await merge_and_repair(context, view, table, answers.agreed, std::move(fetch),
                                       context.settings.heals || needs_one_moment(read));

  for (const auto& [row, witnesses] : seen) {
    if (!is_disputed(witnesses)) {
      stretch.rows.push_back(row);
      continue;
    }
    const auto partition = merged.find(replica::partition_prefix(table.generation, row->partition_key));
    if (partition == merged.end()) continue;
    std::optional<model::RowCopy> live = co_await replica::live_row(
        table, *partition, row->static_only ? std::nullopt : std::optional(row->clustering_key), read.now,
        read.shows_markers);
    if (live) stretch.rows.push_back(&stretch.merged.emplace_back(*std::move(live)).view());
  }
  co_return {};
}

}  // namespace

Async<> reconcile(Context& context, const View& view, const schema::Table& table, const model::Read& read,
                  const Poll<wire::Rows>& answers, Stretch& stretch) {
  // A keyspace may have no copies.
  if (answers.replies.empty()) co_return {};
  const wire::Rows& first = answers.replies.front();
  co_await stretch.first_reply.decode(first.rows(), table);
  const std::span<const DecodedRows::Row> rows = stretch.first_reply.rows();

  // Counters with equal totals may still be made of different shards.
  const bool can_agree = answers.replies.size() == 1 || !table.has_counters();
  const auto is_like_first = [&](const wire::Rows& reply) { return are_alike(first, reply); };
  const auto are_out_of_order = [before = RowOrder{read.reversed}](const auto& a, const auto& b) {
    return !before(&a.view, &b.view);
  };
  if (!can_agree || !std::all_of(answers.replies.begin() + 1, answers.replies.end(), is_like_first) ||
      std::ranges::adjacent_find(rows, are_out_of_order) != rows.end())
    co_return co_await resolve_differences(context, view, table, read, answers, can_agree, stretch).attempt();

  // Rows that this node's own replica has given need no check.
  if (!includes(answers.agreed, context.self)) co_await stretch.first_reply.check(table);
  for (const DecodedRows::Row& row : rows) stretch.rows.push_back(&row.view);
  if (!first.is_complete() && !rows.empty()) stretch.end = position_after(rows.back().view);
  co_return {};
}

}  // namespace sibila::cluster
