#include "cluster/data/reads.h"

#include <deque>

#include "cluster/data/digests.h"
#include "cluster/data/pushed_filter.h"
#include "cluster/data/read_request.h"
#include "cluster/data/reconcile.h"
#include "cluster/data/writes.h"

namespace sibila::cluster {
namespace {

using Next = model::RowSink::Next;

constexpr std::size_t kMostRowsAsked = 5000;
constexpr std::size_t kMostPartsAtOnce = 32;

/// Takes the keys of so many partitions.
struct KeySink final : model::RowSink {
  explicit KeySink(std::size_t limit) : most(limit) {}

  Next accept(const model::RowView& row) override {
    keys.emplace_back(row.partition_key);
    return keys.size() < most ? Next::kPartition : Next::kStop;
  }

  const std::size_t most;
  model::PartitionKeys keys;
};

/// A read is made of parts, each a partition or some tokens that have the same replicas. Their rows go to the
/// sink in order, but the first trips of several are made side by side, for as long as one trip ends a part.
class Reading {
 public:
  Reading(Context& context, const model::Read& read, Consistency level, model::RowSink& sink)
      : context_(context),
        read_(read),
        level_(level),
        sink_(sink),
        after_(read.after),
        asked_rows_(std::min(read.expected_rows, kMostRowsAsked) + 1) {
    if (after_) partition_ = {.key = after_->partition_key, .has_rows = true};
    if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
      keys_left_ = *keys;
      return;
    }
    model::TokenRange tokens = std::get<model::TokenRange>(read.partitions);
    if (after_) tokens.first = std::max(tokens.first, ring::token_of(after_->partition_key));
    if (tokens.first <= tokens.last) tokens_left_ = tokens;
  }

  Async<> run() {
    std::size_t width =
        std::clamp<std::size_t>(std::min(keys_left_.size(), read_.expected_rows), 1, kMostPartsAtOnce);
    while (!is_stopped_ && has_parts_left()) {
      has_met_long_part_ = false;
      co_await (width == 1 ? read_part(next_part()) : read_side_by_side(width));
      width = has_met_long_part_ || has_met_costly_part_ ? 1 : std::min(2 * width, kMostPartsAtOnce);
    }
    co_return {};
  }

  /// In place of run(). `search` is what search_of_statics() gives.
  Async<> run_by_statics(model::Read search) {
    constexpr std::size_t kMostPartitionsFound = 256;
    tokens_left_.reset();
    if (after_) co_await read_partitions({&search.after->partition_key, 1});
    search.expected_rows = std::clamp<std::size_t>(read_.expected_rows, 1, kMostPartitionsFound);
    while (!is_stopped_) {
      KeySink found(search.expected_rows);
      Reading searching(context_, search, level_, found);
      searching.source_ = source_;
      co_await searching.run();
      source_ = searching.source_;
      co_await read_partitions(found.keys);
      if (found.keys.size() < found.most) break;
      search.after = {found.keys.back()};
      search.expected_rows = std::min(2 * search.expected_rows, kMostPartitionsFound);
    }
    co_return {};
  }

 private:
  Async<> read_partitions(std::span<const Bytes> keys) {
    keys_left_ = keys;
    return run();
  }

  /// The one that the last row was of.
  struct Partition {
    std::optional<Bytes> key;
    bool has_rows = false;
    bool is_skipped = false;
    std::optional<model::RowCopy> statics;
  };

  struct Part {
    model::TokenRange tokens;
    /// If it is one partition.
    const Bytes* key = nullptr;
  };

  /// To the replicas of a part, for its first rows.
  struct Trip {
    Part part;
    std::size_t rows = 0;
    /// It is for a part after the current one.
    bool is_ahead = false;

    schema::Generation generation = 0;
    /// It is short of the part's if the ring has changed.
    ring::Token last_token = 0;
    Poll<wire::Rows> answers;
    /// It points into the answers. A trip that is ahead may end without one.
    std::optional<Stretch> stretch;
  };

  bool has_parts_left() const { return !keys_left_.empty() || tokens_left_.has_value(); }

  Part next_part() {
    if (!keys_left_.empty()) {
      const Bytes& key = keys_left_.front();
      keys_left_ = keys_left_.subspan(1);
      const ring::Token token = ring::token_of(key);
      return {{token, token}, &key};
    }
    const model::TokenRange left = *std::exchange(tokens_left_, {});
    const ring::Token last = last_with_same_replicas(*context_.view, left);
    if (last < left.last) tokens_left_ = {last + 1, left.last};
    return {{left.first, last}};
  }

  Async<> read_part(Part part) {
    for (std::optional<Part> rest = part; rest && !is_stopped_;) {
      Trip trip{*rest, asked_rows_};
      co_await make(trip);
      rest = take(trip);
    }
    co_return {};
  }

  Async<> read_side_by_side(std::size_t width) {
    std::deque<Trip> trips;
    std::vector<Async<>> making;
    while (trips.size() < width && has_parts_left()) {
      const bool is_ahead = !trips.empty();
      // One more than a part is thought to have shows that it has ended.
      making.push_back(
          make(trips.emplace_back(next_part(), is_ahead ? asked_rows_ / width + 2 : asked_rows_, is_ahead)));
    }
    const std::vector<Result<>> outcomes = co_await results_of(context_.runtime, std::move(making));
    for (std::size_t i = 0; i < trips.size() && !is_stopped_; ++i) {
      co_await outcomes[i];
      const Trip& trip = trips[i];
      // Trips that ran side by side may have met a TRUNCATE in any order.
      const bool is_usable = trip.stretch && (!trip.is_ahead || trip.generation == last_generation_);
      has_met_costly_part_ = has_met_costly_part_ || !trip.stretch;
      if (const std::optional<Part> rest = is_usable ? take(trip) : trip.part) co_await read_part(*rest);
    }
    co_return {};
  }

  /// Tries again while the ring changes.
  Async<> make(Trip& trip) {
    const Duration timeout = context_.settings.timeouts.read;
    const model::TokenRange& tokens = trip.part.tokens;
    bool takes_digests = !read_.table->has_counters();
    for (const Duration deadline = context_.runtime.now() + timeout;;) {
      const ViewPtr view = context_.view;
      const schema::TablePtr table = co_await view->current(*read_.table);
      co_await check_not_truncated(*table);
      const Quorum quorum = Quorum::to_read(context_, *view, table->keyspace, tokens.first, level_);
      trip.generation = table->generation;
      trip.last_token = trip.part.key != nullptr ? tokens.last : last_with_same_replicas(*view, tokens);

      Members spares = by_nearness(context_, quorum.members());
      const Members asked = quorum.choose(spares);
      if (!quorum.is_met_by(asked)) co_await quorum.check_available(context_.liveness);
      erase_if(spares, [&](const Member* member) { return std::ranges::count(asked, member) > 0; });
      const Pooled<Reusable<wire::Read>> request = Pool<Reusable<wire::Read>>::take();
      fill_request(request->message, trip, asked.size() == 1);
      if (takes_digests && asked.size() > 1) request->message.set_rows_from(asked.front()->id());
      trip.stretch.reset();
      Poll<wire::Rows>& answers = trip.answers;
      answers = co_await poll<wire::Rows>(context_, *view, quorum, wire::READ, request->message, asked,
                                          std::move(spares), timeout);
      if (!answers.is_met && answers.error && answers.error->code == ErrorCode::kInvalid)
        co_return Failure(*answers.error);

      Result<> reconciled;
      if (!answers.is_met) {
        reconciled = fail(kStale, "Too few replicas answered");
      } else if (trip.is_ahead && std::ranges::any_of(answers.replies, &wire::Rows::is_withheld)) {
        co_return {};
      } else if (takes_digests && !co_await restore_rows(answers.replies, *table)) {
        takes_digests = false;
        continue;
      } else {
        reconciled =
            co_await reconcile(context_, *view, *table, read_, answers, trip.stretch.emplace()).attempt();
      }
      // Rows that were fetched apart may be from either side of a conditional batch. Repaired, they can be
      // read together.
      if (reconciled && trip.stretch->was_disputed && needs_one_moment(read_))
        reconciled = fail(kStale, "The replicas differed");
      if (reconciled) co_return {};

      const Error& error = reconciled.error();
      if (error.code != ErrorCode::kIo && error.code != kStale) co_return reconciled;
      if (!(answers.is_met || answers.is_stale()) || context_.runtime.now() > deadline) {
        co_return quorum.timeout(ErrorCode::kReadTimeout, answers.agreed, "",
                                 error.code == ErrorCode::kIo ? error : answers.error);
      }
      co_await context_.back_off(kStalePause);
    }
  }

  /// Gives its rows to the sink, and the rest of its part to the caller.
  std::optional<Part> take(const Trip& trip) {
    last_generation_ = trip.generation;
    if (!trip.stretch->rows.empty()) source_ = trip.generation;
    Part rest = trip.part;
    if (take(*trip.stretch)) {
      has_met_long_part_ = true;
      rest.tokens.first = ring::token_of(after_->partition_key);
    } else if (trip.last_token < rest.tokens.last) {
      rest.tokens.first = trip.last_token + 1;
    } else {
      return std::nullopt;
    }
    return rest;
  }

  /// All rows of a read come from one generation of its table. The sink cannot give rows back, so only a read
  /// that has found none can go on in the next.
  Result<> check_not_truncated(const schema::Table& table) const {
    if (!source_ || *source_ == table.generation) return {};
    return invalid("Table {}.{} was truncated during the read. Run it again", table.keyspace, table.name);
  }

  ring::Token last_with_same_replicas(const View& view, model::TokenRange tokens) const {
    const Layout& layout = view.for_reads();
    const auto& ring = layout.placement().ring();
    const Members& replicas = layout.replicas(read_.table->keyspace, tokens.first);
    for (auto end = std::ranges::lower_bound(ring, std::pair(tokens.first, std::size_t{0}));
         end != ring.end() && end->first < tokens.last; ++end) {
      if (!std::ranges::is_permutation(layout.replicas(read_.table->keyspace, end->first + 1), replicas))
        return end->first;
    }
    return tokens.last;
  }

  void fill_request(wire::Read& request, const Trip& trip, bool is_alone) const {
    request.set_generation(trip.generation);
    if (trip.part.key != nullptr) request.set_partition_key(*trip.part.key);
    request.set_first_token(trip.part.tokens.first);
    request.set_last_token(trip.last_token);
    describe_read(request, read_, is_alone);
    if (after_ && !trip.is_ahead) {
      request.set_after_partition(after_->partition_key);
      if (after_->clustering_key) request.set_after_clustering(*after_->clustering_key);
    }
    request.set_limit(static_cast<std::uint32_t>(trip.rows));
    request.set_patience(static_cast<std::uint32_t>(context_.settings.timeouts.read.count()));
    request.set_is_ahead(trip.is_ahead);
  }

  /// Whether these replicas have more.
  bool take(const Stretch& stretch) {
    for (const model::RowView* row : stretch.rows) {
      if (partition_.key != row->partition_key) {
        end_partition();
        partition_.key = row->partition_key;
      }
      if (row->static_only) partition_.statics.emplace(*row);
      partition_.has_rows = partition_.has_rows || !row->static_only;
      if (!row->static_only && !partition_.is_skipped) offer(*row);
    }
    after_ = stretch.end;
    if (after_ && partition_.is_skipped && partition_.key == after_->partition_key)
      after_->clustering_key.reset();
    if (!after_ || !after_->clustering_key) end_partition();
    if (after_ && !partition_.is_skipped) asked_rows_ = std::min(asked_rows_ * 4, kMostRowsAsked);
    return after_.has_value();
  }

  void end_partition() {
    if (read_.static_only_rows && !partition_.has_rows && partition_.statics)
      offer(partition_.statics->view());
    partition_ = {};
  }

  void offer(const model::RowView& row) {
    if (is_stopped_ || !model::matches(*read_.table, read_.filter, row)) return;
    const Next next = sink_.accept(row);
    partition_.is_skipped = next == Next::kPartition;
    is_stopped_ = next == Next::kStop;
  }

  Context& context_;
  const model::Read& read_;
  const Consistency level_;
  model::RowSink& sink_;
  std::optional<model::Position> after_;
  std::size_t asked_rows_;
  /// The generation of the rows so far.
  std::optional<schema::Generation> source_;
  schema::Generation last_generation_ = 0;
  /// The parts that have not been begun.
  std::span<const Bytes> keys_left_;
  std::optional<model::TokenRange> tokens_left_;
  /// Whether one of the last parts took more than a trip.
  bool has_met_long_part_ = false;
  /// Whether a replica has ever withheld the rows of a trip that was ahead.
  bool has_met_costly_part_ = false;
  Partition partition_;
  bool is_stopped_ = false;
};

}  // namespace

Async<> coordinate_read(Context& context, const model::Read& read, Consistency level, model::RowSink& sink) {
  Reading reading(context, read, level, sink);
  const bool asks_one = level == Consistency::kOne || level == Consistency::kLocalOne;
  if (std::optional<model::Read> search = asks_one ? std::nullopt : search_of_statics(read))
    co_return co_await reading.run_by_statics(*std::move(search)).attempt();
  co_return co_await reading.run().attempt();
}

Async<std::vector<std::vector<model::RowCopy>>> read_for_update(Context& context,
                                                                std::span<const model::Read> reads,
                                                                Consistency level) {
  std::vector<std::vector<model::RowCopy>> rows;
  for (const model::Read& read : reads) {
    model::CopyingSink sink(read.expected_rows);
    co_await coordinate_read(context, read, level, sink);
    rows.push_back(std::move(sink.rows));
  }
  co_return rows;
}

}  // namespace sibila::cluster
