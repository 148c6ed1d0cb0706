#include "tools/bench/makers.h"

namespace sibila::tools {
namespace {

class ConditionalInsert final : public Workload {
 public:
  using Workload::Workload;

  Result<> set_up() override {
    TRY(make_keyspace());
    return make_table(table_, "(serial bigint PRIMARY KEY, station text) WITH");
  }

  Result<> prepare() override {
    insert_ = TRY(session().prepare(
        fmt::format("INSERT INTO {} (serial, station) VALUES (?, ?) IF NOT EXISTS", table_)));
    return {};
  }

  Statement statement(Step step) const override {
    return insert_.bind(static_cast<std::int64_t>(scatter(data().seed + step.operation)),
                        station_name(step.operation % data().stations));
  }

  bool is_right(Step /*step*/, const Rows& reply) const override {
    return reply.size() == 1 && reply[0].get<bool>(0).value_or(false);
  }

  /// A server that ignored the condition would pass every check above.
  Result<> verify(std::uint64_t operations) override {
    for (const std::uint64_t operation : {std::uint64_t{0}, operations / 2, operations - 1}) {
      if (TRY(session().execute(statement({operation}))).applied())
        return invalid("Conditional insert {} was applied a second time", operation);
    }
    return {};
  }

 private:
  std::string table_ = data().table("sensors");
  Prepared insert_;
};

}  // namespace

std::unique_ptr<Workload> make_conditional(Session& session, const Dataset& data) {
  return std::make_unique<ConditionalInsert>(session, data);
}

}  // namespace sibila::tools
