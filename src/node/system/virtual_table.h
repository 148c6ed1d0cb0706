#pragma once

#include <functional>
#include <string>

#include "node/system/computed_rows.h"
#include "node/system/state.h"

namespace sibila::node {

using Audience = schema::SystemRules::Audience;

/// A table of a system keyspace. It stores nothing: its rows are made for each read, and a row that is
/// inserted is a request to do something. To add one, put it in a group of tables.h.
struct VirtualTable {
  /// Makes at least the rows that the read wants, in any order. serve_rows() then picks and sorts them.
  using Reader = std::function<void(SystemState&, const model::Read&, Completion<ComputedRows>)>;
  /// The row lasts for the call only.
  using Inserter = std::function<void(SystemState&, const InsertedRow&, Completion<>)>;

  std::string_view keyspace;
  std::string_view name;
  /// What follows the name in its CREATE TABLE.
  std::string definition;
  Audience audience = Audience::kGranted;
  Reader read;      ///< Without one, the table is always empty.
  Inserter insert;  ///< Without one, it cannot be written to.
  /// In place of `read`, for more rows than can be made at once. It is as Backend::read().
  std::function<void(SystemState&, const model::Read&, model::RowSink&, Completion<>)> stream;
};

/// The Reader of a table whose rows need no wait.
inline VirtualTable::Reader at_once(std::function<ComputedRows(SystemState&)> rows) {
  return [make = std::move(rows)](SystemState& state, const model::Read&, Completion<ComputedRows> done) {
    done(make(state));
  };
}

/// The Reader of a table whose rows come from a snapshot, on a thread that may block.
inline VirtualTable::Reader from_store(
    std::function<Result<ComputedRows>(SystemState&, const model::Read&, store::Snapshot&)> rows) {
  return
      [make = std::move(rows)](SystemState& state, const model::Read& read, Completion<ComputedRows> done) {
        const auto made = std::make_shared<ComputedRows>();
        state.router.replica().inspect(
            [&make, &state, &read, made](store::Snapshot& snapshot) -> Result<> {
              *made = TRY(make(state, read, snapshot));
              return {};
            },
            [made, answer = std::move(done)](Result<> outcome) mutable {
              answer(outcome ? Result<ComputedRows>(std::move(*made)) : Failure(std::move(outcome).error()));
            });
      };
}

}  // namespace sibila::node
