#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/write/condition.h"
#include "query/write/operation.h"

namespace sibila::query {

/// An INSERT, UPDATE or DELETE with all of its values. It points into its plan, its request and a Scratch.
struct BoundWrite {
  enum class Expectation { kNone, kExists, kAbsent };

  const schema::TablePtr& table;
  std::span<const BytesView> partition_keys;
  /// It acts on these rows of each partition. If it names none, it acts on the static row alone...
  std::optional<std::span<const model::ClusteringView>> rows;
  /// ...or deletes these slices.
  std::optional<std::span<const model::SliceView>> deleted_slices;
  bool deletes_rows = false;
  bool marks_rows = false;
  std::span<const Change> changes;
  bool reads_first = false;
  bool sets_statics = false;

  std::optional<Timestamp> timestamp;
  std::int32_t ttl = 0;

  Expectation expectation = Expectation::kNone;
  std::vector<Test> tests;

  bool is_conditional() const { return expectation != Expectation::kNone || !tests.empty(); }
};

/// A copy that points only into `scratch` and at `table`, so that it may outlive its request.
BoundWrite keep_in(Scratch& scratch, const schema::TablePtr& table, BoundWrite&& write);

}  // namespace sibila::query
