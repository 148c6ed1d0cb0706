#include "tools/bench/table_model.h"

#include "tools/bench/content.h"

namespace sibila::tools {
namespace {

class ModelWorkload : public Workload {
 public:
  ModelWorkload(Session& session, const Dataset& data, const TableModel& model)
      : Workload(session, data), model_(model) {}

 protected:
  const TableModel& model() const { return model_; }
  const Prepared& prepared() const { return prepared_; }
  std::uint64_t partition_of(std::uint64_t write) const {
    return model_.partition_of(write, data().stations);
  }

  Result<> prepare_on_table(std::string_view cql) {
    prepared_ = TRY(session().prepare(fmt::format(fmt::runtime(cql), data().table(model_.name))));
    static_cast<void>(prose(0, 0));  // Composes the text before the run is timed.
    return {};
  }

 private:
  const TableModel& model_;
  Prepared prepared_;
};

class ModelWrite final : public ModelWorkload {
 public:
  using ModelWorkload::ModelWorkload;

  Result<> set_up() override {
    TRY(make_keyspace());
    return make_table(data().table(model().name), model().definition);
  }

  Result<> prepare() override { return prepare_on_table(model().write_cql); }

  Statement statement(Step step) const override {
    const std::uint64_t write = data().first_row + step.operation;
    Statement bound = model().bind_write(prepared(), partition_of(write), write);
    bound.options.write_time = time_of_write(write);
    return bound;
  }

  bool is_right(Step /*step*/, const Rows& reply) const override { return reply.empty(); }
};

/// Follows up a write that is picked at random, so a partition is read as often as it was written.
class ModelRead final : public ModelWorkload {
 public:
  using ModelWorkload::ModelWorkload;

  Result<> prepare() override {
    for (std::uint64_t write = 0; write < data().end_row(); ++write) {
      const std::uint64_t partition = partition_of(write);
      if (partition >= histories_.size()) histories_.resize(partition + 1);
      histories_[partition].push_back(write);
    }
    return prepare_on_table(model().read_cql);
  }

  Statement statement(Step step) const override {
    const std::uint64_t write = picked(step);
    return model().bind_read(prepared(), partition_of(write), write);
  }

  bool is_right(Step step, const Rows& reply) const override {
    const std::uint64_t write = picked(step);
    return model().is_right(reply, write, histories_[partition_of(write)]);
  }

 private:
  std::uint64_t picked(Step step) const { return scatter(data().seed + step.operation) % data().end_row(); }

  std::vector<std::vector<std::uint64_t>> histories_;  ///< By partition.
};

}  // namespace

std::unique_ptr<Workload> make_table_write(Session& session, const Dataset& data, const TableModel& model) {
  return std::make_unique<ModelWrite>(session, data, model);
}

std::unique_ptr<Workload> make_table_read(Session& session, const Dataset& data, const TableModel& model) {
  return std::make_unique<ModelRead>(session, data, model);
}

std::chrono::sys_time<std::chrono::microseconds> time_of_write(std::uint64_t write) {
  constexpr Date kFirstWrite = std::chrono::year(2026) / 1 / 1;
  return kFirstWrite + std::chrono::microseconds(write * 1000 + scatter(write) % 1000);
}

}  // namespace sibila::tools
