#include "cluster/data/nearest.h"

#include <cmath>
#include <list>
#include <set>

#include "cluster/data/read_request.h"
#include "cluster/data/reads.h"
#include "cluster/data/row_codec.h"
#include "cluster/data/writes.h"
#include "model/nearest_rows.h"
#include "model/token_ranges.h"

namespace sibila::cluster {
namespace {

/// One node's part of a search.
struct Share {
  const Member* member = nullptr;
  model::TokenRanges tokens;
};

/// A row that some node gave.
struct Sighting {
  double distance = 0;
  const DecodedRows::Row* row = nullptr;
  /// How many gave those same bytes.
  std::size_t agreeing = 0;
};

class NearestSearch {
 public:
  NearestSearch(Context& context, const model::Read& read)
      : context_(context), read_(read), asked_rows_(read.nearest->count) {}

  Async<> run(model::RowSink& sink) {
    for (const Duration deadline = context_.runtime.now() + context_.settings.timeouts.read;;) {
      const ViewPtr view = context_.view;
      const schema::TablePtr table = co_await view->current(*read_.table);
      const std::vector<Share> shares = co_await share_out(*view);
      std::vector<Async<wire::Rows>> calls;
      for (const Share& share : shares) calls.push_back(ask(*view, *table, share));
      const std::vector<Result<wire::Rows>> replies = co_await results_of(context_.runtime, std::move(calls));

      if (co_await note_failures(shares, replies)) {
        if (context_.runtime.now() > deadline) co_return timeout(*view, token_ranges(*view).front());
        co_await context_.back_off(kStalePause);
        continue;
      }
      model::NearestRows nearest(read_);
      const double frontier = co_await merge(*table, shares, replies, nearest);
      if (std::isinf(frontier) || nearest.has_no_use_for(frontier) || asked_rows_ == kMostNearestAsked)
        co_return nearest.finish(sink);
      asked_rows_ = std::min(4 * asked_rows_, kMostNearestAsked);
    }
  }

 private:
  /// The read's tokens, cut where the ring's ranges end.
  model::TokenRanges token_ranges(const View& view) const {
    model::TokenRanges ranges;
    if (const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions)) {
      for (const Bytes& key : *keys) ranges.push_back({ring::token_of(key), ring::token_of(key)});
      return ranges;
    }
    model::TokenRange left = std::get<model::TokenRange>(read_.partitions);
    for (const auto& [end, site] : view.for_reads().placement().ring()) {
      if (end < left.first || end >= left.last) continue;
      ranges.push_back({left.first, end});
      left.first = end + 1;
    }
    ranges.push_back(left);
    return ranges;
  }

  Quorum quorum_for(const View& view, model::TokenRange tokens) const {
    return Quorum::to_read(context_, view, read_.table->keyspace, tokens.first, read_.consistency);
  }

  Failure timeout(const View& view, model::TokenRange tokens) const {
    return quorum_for(view, tokens).timeout(ErrorCode::kReadTimeout, {}, "", last_error_);
  }

  /// Among as few nodes as it can, since a search of many ranges costs little more than a search of one.
  Result<std::vector<Share>> share_out(const View& view) const {
    std::vector<Share> shares;
    const auto share_of = [&](const Member* member) {
      return std::ranges::find(shares, member, &Share::member);
    };
    for (const model::TokenRange& tokens : token_ranges(view)) {
      const Quorum quorum = quorum_for(view, tokens);
      Members candidates = by_nearness(context_, quorum.members());
      erase_if(candidates, [this](const Member* member) { return failed_.contains(member->id()); });
      std::stable_partition(candidates.begin(), candidates.end(),
                            [&](const Member* member) { return share_of(member) != shares.end(); });
      const Members chosen = quorum.choose(candidates);
      if (!quorum.is_met_by(chosen)) {
        TRY(quorum.check_available(context_.liveness));
        return timeout(view, tokens);
      }
      for (const Member* member : chosen) {
        if (share_of(member) == shares.end()) shares.push_back({member});
        share_of(member)->tokens.push_back(tokens);
      }
    }
    return shares;
  }

  Async<wire::Rows> ask(const View& view, const schema::Table& table, const Share& share) const {
    const Duration patience = context_.settings.timeouts.read;
    wire::Read request;
    request.set_generation(table.generation);
    if (const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions))
      request.set_partition_key(keys->front());
    request.set_first_token(share.tokens.front().first);
    request.set_last_token(share.tokens.back().last);
    describe_read(request, read_, true);
    request.set_limit(static_cast<std::uint32_t>(asked_rows_));
    request.set_patience(static_cast<std::uint32_t>(patience.count()));
    wire::Nearest& nearest = *request.mutable_nearest();
    nearest.set_index(read_.nearest->index->name);
    nearest.set_vector(read_.nearest->vector);
    for (const model::TokenRange& tokens : share.tokens) {
      nearest.add_token_ends(tokens.first);
      nearest.add_token_ends(tokens.last);
    }
    return context_.messenger.call<wire::Rows>({view, *share.member, patience}, wire::READ,
                                               std::move(request));
  }

  /// Whether there are any. A node that has failed is not asked again, unless it was only behind.
  Result<bool> note_failures(std::span<const Share> shares, std::span<const Result<wire::Rows>> replies) {
    bool has_any = false;
    for (std::size_t i = 0; i < replies.size(); ++i) {
      if (replies[i]) continue;
      const Error& error = last_error_.emplace(replies[i].error());
      if (error.code == ErrorCode::kInvalid) return Failure(error);
      if (error.code != kStale) failed_.insert(shares[i].member->id());
      has_any = true;
    }
    return has_any;
  }

  /// Gives the frontier: no row that the nodes have left out is nearer.
  Async<double> merge(const schema::Table& table, std::span<const Share> shares,
                      std::span<const Result<wire::Rows>> replies, model::NearestRows& nearest) {
    std::list<DecodedRows> decoded;
    std::map<std::pair<BytesView, BytesView>, Sighting> by_key;
    double frontier = std::numeric_limits<double>::infinity();
    for (const Result<wire::Rows>& reply : replies) {
      DecodedRows& rows = decoded.emplace_back();
      co_await rows.decode(reply->rows(), table);
      co_await rows.check(table);
      double distance = frontier;
      for (const DecodedRows::Row& row : rows.rows()) {
        distance = nearest.distance_of(row.view).value_or(distance);
        Sighting& seen = by_key.try_emplace({row.view.partition_key, row.view.clustering_key}, distance, &row)
                             .first->second;
        seen.distance = std::min(seen.distance, distance);
        seen.agreeing += seen.row->encoded == row.encoded ? 1 : 0;
      }
      if (!reply->is_complete()) frontier = std::min(frontier, distance);
    }

    std::vector<Sighting> sightings;
    for (const auto& [key, sighting] : by_key) sightings.push_back(sighting);
    std::ranges::stable_sort(sightings, {}, &Sighting::distance);
    for (const Sighting& sighting : sightings) {
      if (nearest.has_no_use_for(sighting.distance)) break;
      const model::RowView& row = sighting.row->view;
      const auto searched_it = [&](const Share& share) {
        return model::overlaps_any({row.token, row.token}, share.tokens);
      };
      if (std::cmp_equal(sighting.agreeing, std::ranges::count_if(shares, searched_it))) {
        nearest.accept(row);
      } else {
        const model::Read again = read_of(row);
        co_await coordinate_read(context_, again, read_.consistency, nearest);
      }
    }
    co_return frontier;
  }

  model::Read read_of(const model::RowView& row) const {
    model::Read one = read_;
    one.partitions = model::PartitionKeys{Bytes(row.partition_key)};
    const Bytes clustering_key(row.clustering_key);
    if (!row.static_only) one.slices = {{clustering_key, model::after_prefix(clustering_key)}};
    one.nearest = nullptr;
    one.index = nullptr;
    return one;
  }

  Context& context_;
  const model::Read& read_;
  std::size_t asked_rows_;
  std::set<Bytes> failed_;
  std::optional<Error> last_error_;
};

}  // namespace

Async<> coordinate_nearest(Context& context, const model::Read& read, model::RowSink& sink) {
  NearestSearch search(context, read);
  co_return co_await search.run(sink).attempt();
}

}  // namespace sibila::cluster
