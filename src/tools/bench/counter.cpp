#include <map>

#include "tools/bench/makers.h"

namespace sibila::tools {
namespace {

class CounterIncrement final : public Workload {
 public:
  using Workload::Workload;

  Result<> set_up() override {
    TRY(make_keyspace());
    TRY(make_table(table_, "(station text PRIMARY KEY, uploads counter) WITH"));
    before_ = TRY(read_totals());
    return {};
  }

  Result<> prepare() override {
    increment_ =
        TRY(session().prepare(fmt::format("UPDATE {} SET uploads = uploads + 1 WHERE station = ?", table_)));
    return {};
  }

  Statement statement(Step step) const override {
    return increment_.bind(station_name(step.operation % data().stations));
  }

  bool is_right(Step /*step*/, const Rows& reply) const override { return reply.empty(); }

  Result<> verify(std::uint64_t operations) override {
    Totals after = TRY(read_totals());
    for (std::uint64_t station = 0; station < data().stations; ++station) {
      const std::string name = station_name(station);
      const std::int64_t risen = after[name] - before_[name];
      const std::uint64_t increments = (operations + data().stations - 1 - station) / data().stations;
      if (std::cmp_not_equal(risen, increments))
        return invalid("The counter of {} rose by {} in {} increments", name, risen, increments);
    }
    return {};
  }

 private:
  using Totals = std::map<std::string, std::int64_t>;

  Result<Totals> read_totals() {
    Totals totals;
    const Rows rows = TRY(session().execute("SELECT station, uploads FROM " + table_));
    for (const Row row : rows) {
      const std::int64_t uploads = TRY(row.get<std::int64_t>(1));
      totals.emplace(TRY(row.get<std::string>(0)), uploads);
    }
    return totals;
  }

  std::string table_ = data().table("uploads");
  Prepared increment_;
  Totals before_;
};

}  // namespace

std::unique_ptr<Workload> make_counter(Session& session, const Dataset& data) {
  return std::make_unique<CounterIncrement>(session, data);
}

}  // namespace sibila::tools
