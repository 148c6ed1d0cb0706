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
  return a.is_complete() == b.is_complete() && std::ranges::equal(a.rows(), b.rows());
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
    for (const auto& [prefix, partition] : whole) {
      const auto own = states[i].find(prefix);
      if (own == states[i].end() || own->second != partition)
        replica::append_partition(*lacking.mutable_data(), prefix, partition);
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

}  // namespace

Async<std::unique_ptr<Stretch>> reconcile(Context& context, const View& view, const schema::Table& table,
                                          const model::Read& read, Poll<wire::Rows> answers) {
  auto stretch = std::make_unique<Stretch>();
  stretch->replies = std::move(answers.replies);
  // Counters with equal totals may still be made of different shards.
  const bool can_agree = stretch->replies.size() == 1 || !table.has_counters();
  if (can_agree)
    stretch->replies.erase(std::ranges::unique(stretch->replies, are_alike).begin(), stretch->replies.end());
  std::size_t row_count = 0;
  for (const wire::Rows& reply : stretch->replies) row_count += reply.rows().size();
  stretch->decoded.reserve(row_count);  // so that they stay where they are
  const RowOrder before{read.reversed};
  std::map<const model::RowView*, Witnesses, RowOrder> seen(before);
  const model::RowView* bound = nullptr;
  for (const wire::Rows& reply : stretch->replies) {
    for (const Bytes& encoded : reply.rows()) {
      const DecodedRow& row = stretch->decoded.emplace_back(co_await DecodedRow::from(encoded, table));
      Witnesses& witnesses = seen.try_emplace(&row.view, encoded).first->second;
      witnesses.agreeing += witnesses.encoded == encoded ? 1 : 0;
    }
    if (reply.is_complete() || reply.rows().empty()) continue;
    if (const model::RowView* last = &stretch->decoded.back().view; bound == nullptr || before(last, bound))
      bound = last;
  }
  if (bound != nullptr) {
    seen.erase(seen.upper_bound(bound), seen.end());
    stretch->end = {Bytes(bound->partition_key),
                    bound->static_only ? std::nullopt : std::optional<Bytes>(bound->clustering_key)};
  }

  const auto is_disputed = [&](const Witnesses& witnesses) {
    return !can_agree || witnesses.agreeing < stretch->replies.size();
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
  stretch->was_disputed = !fetch.row_keys().empty();
  if (stretch->was_disputed)
    merged = co_await merge_and_repair(context, view, table, answers.agreed, std::move(fetch),
                                       context.settings.heals || needs_one_moment(read));

  for (const auto& [row, witnesses] : seen) {
    if (!is_disputed(witnesses)) {
      stretch->rows.push_back(row);
      continue;
    }
    const auto partition = merged.find(replica::partition_prefix(table.generation, row->partition_key));
    if (partition == merged.end()) continue;
    std::optional<model::RowCopy> live = co_await replica::live_row(
        table, *partition, row->static_only ? std::nullopt : std::optional(row->clustering_key), read.now);
    if (live) stretch->rows.push_back(&stretch->merged.emplace_back(*std::move(live)).view());
  }
  co_return stretch;
}

}  // namespace sibila::cluster
