#include "query/select/aggregation.h"

namespace sibila::query {
namespace {

/// Out of line, so that the loop over plain columns stays small.
[[gnu::noinline]] Result<> add_evaluated(functions::Accumulator& accumulator, const Expression& argument,
                                         const Scope& scope) {
  const Value value = TRY(evaluate(argument, scope));
  return value ? accumulator.add(*value) : Result<>();
}

}  // namespace

Aggregation::Aggregation(std::span<const Expression> aggregates) {
  for (const Expression& aggregate : aggregates) {
    SIBILA_CHECK(aggregate.parts.size() <= 1);
    running_.push_back(
        {aggregate.function.get(), aggregate.parts.empty() ? nullptr : aggregate.parts.data()});
  }
}

void Aggregation::start_group() {
  for (Running& one : running_) one.accumulator = one.function->accumulate();
}

Result<> Aggregation::add_row(const Scope& scope) {
  for (const Running& one : running_) {
    if (one.argument == nullptr) {
      TRY(one.accumulator->add({}));
    } else if (one.argument->kind != Expression::Kind::kColumn) {
      TRY(add_evaluated(*one.accumulator, *one.argument, scope));
    } else if (const auto value =
                   model::value_of(*scope.table, *one.argument->column, *scope.row, collection_buffer_)) {
      TRY(one.accumulator->add(*value));
    }
  }
  return {};
}

bool Aggregation::takes_batches() const {
  return std::ranges::all_of(running_, [](const Running& one) {
    return one.argument == nullptr || one.argument->kind == Expression::Kind::kColumn;
  });
}

Result<> Aggregation::add_batch(const model::RowBatch& batch) {
  for (const Running& one : running_) {
    const model::RowBatch::Values values = one.argument != nullptr
                                               ? batch.values_of(*one.argument->column)
                                               : model::RowBatch::Values{.shared = BytesView()};
    for (const model::RowBatch::Index row : batch.rows) {
      if (values[row]) TRY(one.accumulator->add(*values[row]));
    }
  }
  return {};
}

Result<std::vector<Value>> Aggregation::results() {
  std::vector<Value> results;
  results.reserve(running_.size());
  for (const Running& one : running_) results.push_back(TRY(one.accumulator->result()));
  return results;
}

}  // namespace sibila::query
