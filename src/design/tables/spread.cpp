#include "design/tables/spread.h"

#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/tables/volume.h"

namespace sibila::design {
namespace {

/// Writes a second, to the few nodes that hold one partition.
constexpr double kHottestPartition = 1000;
constexpr double kMostShards = 1024;
constexpr double kCellOverhead = 8;

/// By the formula of Cassandra's data modelling guide.
struct PartitionSize {
  double fixed = 0;
  double each_row = 0;

  explicit PartitionSize(const Table& table) {
    for (const Column& column : table.columns) {
      const Term& value = column.term.op == Op::kIf ? behind_null_guard(column.term) : column.term;
      const bool is_copied = value.op == Op::kColumn || value.op == Op::kLower;
      const double bytes = is_copied ? table.rows.source_of(value).type.bytes : 8;
      const bool is_once = column.role == Role::kPartition || column.role == Role::kStatic;
      (is_once ? fixed : each_row) += bytes + (column.is_key() ? 0 : kCellOverhead);
    }
  }

  double of(double rows) const { return fixed + rows * each_row; }
};

/// The coarsest that holds no more than `capacity` rows, or else the finest that `time` can be cut into.
Period coarsest_bucket(const Term& time, double rate, double capacity) {
  using enum Period::Unit;
  static const std::vector<Period> ladder{{1, kYear}, {3, kMonth}, {1, kMonth}, {10, kDay},
                                          {1, kDay},  {6, kHour},  {1, kHour},  {10, kMinute}};
  const double finest = time.op == Op::kPeriod ? time.period.seconds()
                        : time.type == "date"  ? Period().seconds()
                                               : 0;
  Period chosen = ladder.front();
  for (const Period& period : ladder) {
    if (period.seconds() < finest) break;
    chosen = period;
    if (rate * period.seconds() <= capacity + 1e-6) break;
  }
  return chosen;
}

std::string describe_rate(double rate) {
  if (rate >= 10) return counted(rate, "row") + " a second";
  return counted(rate * Period().seconds(), "row") + " a day";
}

class Spreader {
 public:
  Spreader(Table& table, const Limits& limits)
      : table_(table),
        size_(table),
        estimate_(estimate_partition(table)),
        rows_(estimate_.ceiling),
        capacity_(std::max(
            1.0, std::min(limits.rows, std::floor((limits.bytes - size_.fixed) / size_.each_row)))) {}

  void run(const std::optional<Term>& time, const std::optional<Period>& wanted) {
    table_.growth = describe_growth();
    if (time && (wanted || (estimate_.rate && !fits()))) add_bucket(*time, wanted);
    const bool is_endless = !rows_ && estimate_.rate;
    const bool is_surely_over = rows_ && rows_->is_tight && !fits();
    table_.is_too_large = table_.location.empty() && !table_.bucket && (is_endless || is_surely_over);
    if (rows_ && !table_.is_too_large) add_shards();
    if (rows_ && (fits() || rows_->is_tight)) {
      table_.partition_rows = rows_->amount;
      table_.partition_bytes = size_.of(rows_->amount);
      table_.growth += fmt::format(" A partition holds up to {}, about {}.", counted(rows_->amount, "row"),
                                   describe_bytes(table_.partition_bytes));
    }
    if (is_endless) {
      table_.question =
          is_from_answers()
              ? "It has no time to cut its partitions by. Name a timestamp in answer 3, or say how long a "
                "row is kept."
              : "It has no time that is never null, to cut its partitions by. Add one, or a `-- keep:`.";
    } else if (!rows_ || (!rows_->is_tight && (!fits() || (table_.bucket && !wanted)))) {
      table_.question = ask_for_volume();
    } else if (!fits()) {
      table_.question = "Its partitions pass the limit even so. Can the query name one more value?";
    }
  }

 private:
  bool is_from_answers() const { return table_.rows.root->place.is_in_answers(); }
  bool fits() const { return rows_ && rows_->amount <= capacity_ + 1e-6; }

  std::string describe_growth() const {
    const std::optional<Figure>& rate = estimate_.rate;
    if (!rows_) return rate ? fmt::format("Yes, by up to {}.", describe_rate(rate->amount)) : "Not known.";
    if (!fits() && !rows_->is_tight && !rate) return "Not known.";
    std::string ceiling = "No.";
    if (rate && table_.ttl > 0 && !estimate_.span)
      ceiling = fmt::format("No: up to {}, kept for {}.", describe_rate(rate->amount),
                            describe_seconds(table_.ttl));
    return fits() ? ceiling
                  : fmt::format("{} But {} may be too many.", ceiling, counted(rows_->amount, "row"));
  }

  void add_bucket(const Term& time, const std::optional<Period>& wanted) {
    Period period = wanted ? *wanted : coarsest_bucket(time, estimate_.rate->amount, capacity_);
    if (time.type == "date" && period.unit < Period::Unit::kDay) period = Period();
    if (!wanted && estimate_.span && period.seconds() >= *estimate_.span) return;
    table_.bucket = period_of(time, period);
    if (estimate_.rate) {
      const Figure in_bucket{estimate_.rate->amount * period.seconds(), estimate_.rate->is_tight};
      if (!rows_ || in_bucket.amount < rows_->amount) rows_ = in_bucket;
    }
    table_.growth +=
        fmt::format(" {} is cut into buckets of {}, {}.", table_.rows.describe(time), period.describe(),
                    wanted   ? "as asked"
                    : fits() ? "as coarse as fits"
                             : "the finest that there are");
  }

  void add_shards() {
    const double by_size = rows_->is_tight && !fits() ? rows_->amount / capacity_ : 1;
    const double by_heat =
        estimate_.rate && estimate_.rate->is_tight ? estimate_.rate->amount / kHottestPartition : 1;
    const auto shards =
        std::bit_ceil(static_cast<unsigned>(std::min(std::ceil(std::max(by_size, by_heat)), kMostShards)));
    if (shards < 2) return;
    table_.shard =
        derive(Op::kShard, "int", mapped(table_.with_role(Role::kClustering), &Column::term), shards);
    table_.growth +=
        fmt::format(" A hash spreads the rows over {} shards, since one partition would be too {}.", shards,
                    by_size >= by_heat ? "large" : "busy");
    rows_->amount /= shards;
  }

  std::string ask_for_volume() const {
    const RowSet& rows = table_.rows;
    const std::string enough =
        fmt::format("The key is sound up to {} in a partition.", counted(capacity_, "row"));
    if (is_from_answers())
      return fmt::format("How many rows can a partition have? {} Say so in answer 5.", enough);
    if (table_.is_counters) {
      Terms groups;
      for (const Column& column : table_.with_role(Role::kClustering))
        add_once(groups, behind_null_guard(column.term));
      return fmt::format(
          "How many values of {} can there be? {} A foreign key to a table with `-- rows:` would tell.",
          rows.describe(groups), enough);
    }
    Names per;
    for (const Term& term : table_.location) {
      if (term.op == Op::kPeriod) continue;
      // What is asked of a joined table is answered by way of the column that joins it.
      const Term column = parts({term}, Op::kColumn).front();
      const Join* way = column.row.empty() ? nullptr : &rows.join_at(column.row);
      while (way && !way->parent.empty()) way = &rows.join_at(way->parent);
      add_each_once(per, way ? way->from : Names{column.text});
    }
    const bool is_joined = std::ranges::any_of(parts(table_.location, Op::kColumn),
                                               [](const Term& one) { return !one.row.empty(); });
    std::string stake = enough;
    if (table_.bucket && fits()) stake = "The bucket may be finer than it need be.";
    if (table_.bucket && rows_ && !fits()) {
      stake = fmt::format("If one gets them all, a bucket holds {}, and needs shards too. {}",
                          counted(rows_->amount, "row"), enough);
    }
    return fmt::format(
        "How many rows of {0} can there be{1}? {2} Say `-- rows: N{3}` or `-- rate: N/day{3}` above {0}{4}.",
        rows.root->name, table_.location.empty() ? "" : " for one " + rows.describe(table_.location), stake,
        per.empty() ? "" : " per " + join(per), is_joined ? ", and the like above what it joins" : "");
  }

  Table& table_;
  PartitionSize size_;
  Estimate estimate_;
  std::optional<Figure> rows_;  ///< In a partition, as it is cut so far.
  double capacity_;
};

/// No hash of a counter's key can spread its additions, so that is left to the model.
void ask_about_hot_counters(Table& table) {
  const std::optional<Figure> additions = estimate_partition(table).additions;
  if (!additions) return;
  const double each = additions->amount / static_cast<double>(table.shard ? table.shard->number : 1);
  if (each <= kHottestPartition) return;
  table.question += fmt::format(
      "{}A partition of its counters {} {} a second, and over {} is too busy. Can the application add them "
      "up "
      "before it writes, or GROUP BY one more column, such as a random slot that it also names with IN?{}",
      table.question.empty() ? "" : " ", additions->is_tight ? "takes" : "may take", counted(each, "write"),
      kHottestPartition,
      additions->is_tight ? ""
                          : fmt::format(" If none takes so many, give the `-- rate:` of {} per {}.",
                                        table.rows.root->name, table.rows.describe(table.location)));
}

}  // namespace

void spread(Table& table, const std::optional<Term>& time, const std::optional<Period>& wanted,
            const Limits& limits) {
  if (table.with_role(Role::kClustering).empty()) {
    table.partition_rows = 1;
    table.partition_bytes = PartitionSize(table).of(1);
    table.growth = "No: it is one row.";
  } else {
    Spreader(table, limits).run(time, wanted);
  }
  if (!table.is_view()) ask_about_hot_counters(table);
}

}  // namespace sibila::design
