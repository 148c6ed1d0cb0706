#include "tools/bench/makers.h"

namespace sibila::tools {
namespace {

class SuiteCycle final : public Workload {
 public:
  using Workload::Workload;

  Result<> set_up() override { return make_keyspace(); }
  int steps() const override { return kSteps.size(); }

  Statement statement(Step step) const override {
    const std::string table = data().table(fmt::format("cycle_{:x}", data().seed + step.operation));
    return fmt::format(fmt::runtime(kSteps[step.index]), table, step.operation);
  }

  bool is_right(Step step, const Rows& reply) const override {
    if (!kSteps[step.index].starts_with("SELECT")) return reply.empty();
    return reply.size() == 1 && reply[0].get<std::uint64_t>(0) == step.operation;
  }

 private:
  static constexpr std::array<std::string_view, 5> kSteps{
      "CREATE TABLE {0} (id int PRIMARY KEY, cycle bigint)",
      "INSERT INTO {0} (id, cycle) VALUES (1, {1})",
      "SELECT cycle FROM {0} WHERE id = 1",
      "TRUNCATE {0}",
      "DROP TABLE {0}",
  };
};

}  // namespace

std::unique_ptr<Workload> make_cycle(Session& session, const Dataset& data) {
  return std::make_unique<SuiteCycle>(session, data);
}

}  // namespace sibila::tools
