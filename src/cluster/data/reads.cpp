#include "cluster/data/reads.h"

#include "cluster/data/narrowing.h"
#include "cluster/data/reconcile.h"
#include "cluster/data/writes.h"

namespace sibila::cluster {
namespace {

using Next = model::RowSink::Next;

constexpr std::size_t kMostRowsAsked = 5000;

/// What a replica may test alone. If the merged row passes one test of a regular column, then so does the
/// replica with the winning cell; that does not hold for two tests, for counters, nor for a static whose row
/// is on another replica.
std::vector<const model::Predicate*> tests_for_replicas(const model::Read& read, bool is_alone) {
  std::vector<const model::Predicate*> tests;
  const schema::Column* chosen = nullptr;
  const model::Predicate* first = nullptr;
  for (const model::Predicate& test : read.filter) {
    if (test.column->kind != schema::ColumnKind::kRegular || read.table->has_counters()) continue;
    if (first == nullptr || (read.index != nullptr && model::serves(*read.index, test)))
      chosen = (first = &test)->column;
  }
  for (const model::Predicate& test : read.filter) {
    const bool is_key = test.column->kind == schema::ColumnKind::kPartitionKey ||
                        test.column->kind == schema::ColumnKind::kClustering;
    if (is_alone || is_key || &test == first || (test.column == chosen && !chosen->type->is_multi_cell()))
      tests.push_back(&test);
  }
  return tests;
}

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
  }

  Async<> run() {
    if (const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions)) {
      for (auto key = keys->begin(); key != keys->end() && !is_stopped_; ++key) {
        const ring::Token token = ring::token_of(*key);
        co_await read_all({token, token}, &*key);
      }
      co_return {};
    }
    model::TokenRange tokens = std::get<model::TokenRange>(read_.partitions);
    if (after_) tokens.first = std::max(tokens.first, ring::token_of(after_->partition_key));
    if (tokens.first <= tokens.last) co_await read_all(tokens, nullptr);
    co_return {};
  }

 private:
  /// The one that the last row was of.
  struct Partition {
    std::optional<Bytes> key;
    bool has_rows = false;
    bool is_skipped = false;
    std::optional<model::RowCopy> statics;
  };

  Async<> read_all(model::TokenRange tokens, const Bytes* key) {
    const Duration timeout = context_.settings.timeouts.read;
    for (Duration deadline = context_.runtime.now() + timeout; !is_stopped_;) {
      const ViewPtr view = context_.view;
      const schema::TablePtr table = co_await view->current(*read_.table);
      co_await check_not_truncated(*table);
      const Quorum quorum = Quorum::to_read(context_, *view, table->keyspace, tokens.first, level_);

      const model::TokenRange part{tokens.first,
                                   key != nullptr ? tokens.last : last_with_same_replicas(*view, tokens)};
      Members spares = by_nearness(context_, quorum.members());
      const Members asked = quorum.choose(spares);
      if (!quorum.is_met_by(asked)) co_await quorum.check_available(context_.liveness);
      erase_if(spares, [&](const Member* member) { return std::ranges::count(asked, member) > 0; });
      const Pooled<Reusable<wire::Read>> request = Pool<Reusable<wire::Read>>::take();
      fill_request(request->message, *table, part, key, asked.size() == 1);
      const auto answers = co_await poll<wire::Rows>(context_, *view, quorum, wire::READ, request->message,
                                                     asked, std::move(spares), timeout);
      if (!answers.is_met && answers.error && answers.error->code == ErrorCode::kInvalid)
        co_return Failure(*answers.error);
      Stretch stretch;
      Result<> reconciled;
      if (answers.is_met) {
        reconciled = co_await reconcile(context_, *view, *table, read_, answers, stretch).attempt();
      } else {
        reconciled = fail(kStale, "Too few replicas answered");
      }
      // Rows that were fetched apart may be from either side of a conditional batch. Repaired, they can be
      // read together.
      if (reconciled && stretch.was_disputed && needs_one_moment(read_))
        reconciled = fail(kStale, "The replicas differed");
      if (!reconciled) {
        const Error& error = reconciled.error();
        if (error.code != ErrorCode::kIo && error.code != kStale) co_return reconciled;
        if (!(answers.is_met || answers.is_stale()) || context_.runtime.now() > deadline) {
          co_return quorum.timeout(ErrorCode::kReadTimeout, answers.agreed, "",
                                   error.code == ErrorCode::kIo ? error : answers.error);
        }
        co_await context_.back_off(kStalePause);
        continue;
      }
      if (!stretch.rows.empty()) source_ = table->generation;
      if (take(stretch)) {
        tokens.first = ring::token_of(after_->partition_key);
      } else if (part.last < tokens.last) {
        tokens.first = part.last + 1;
      } else {
        break;
      }
      deadline = context_.runtime.now() + timeout;
    }
    co_return {};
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

  void fill_request(wire::Read& request, const schema::Table& table, model::TokenRange tokens,
                    const Bytes* key, bool is_alone) const {
    request.set_generation(table.generation);
    if (key != nullptr) request.set_partition_key(*key);
    request.set_first_token(tokens.first);
    request.set_last_token(tokens.last);
    for (const model::Slice& slice : read_.slices) {
      request.add_slice_ends(slice.start);
      request.add_slice_ends(slice.end);
    }
    request.set_reversed(read_.reversed);
    for (const model::Predicate* test : tests_for_replicas(read_, is_alone)) {
      wire::Predicate& sent = *request.add_filter();
      sent.set_column(test->column->id);
      sent.set_kind(static_cast<std::uint32_t>(test->kind));
      for (const Bytes& value : test->values) sent.add_values(value);
    }
    if (read_.index != nullptr) request.set_index(read_.index->name);
    add_narrowing(request, read_);
    request.set_static_only_rows(read_.static_only_rows);
    if (after_) request.set_after_partition(after_->partition_key);
    if (after_ && after_->clustering_key) request.set_after_clustering(*after_->clustering_key);
    request.set_now(read_.now);
    request.set_limit(static_cast<std::uint32_t>(asked_rows_));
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
  Partition partition_;
  bool is_stopped_ = false;
};

}  // namespace

Async<> coordinate_read(Context& context, const model::Read& read, Consistency level, model::RowSink& sink) {
  Reading reading(context, read, level, sink);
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
