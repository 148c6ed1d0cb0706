#pragma once

#include "store/merge/cursor.h"
#include "store_trials/model.h"
#include "store_trials/workload.h"

namespace sibila::store::trials {

/// Reads a snapshot and its model side by side. A difference is a kInvalid; any other error is the store's
/// own.
class Comparison {
 public:
  /// What dies before `purge_before` may be gone. Readers are at `now`.
  Comparison(Snapshot& snapshot, const Model& model, Dice& dice, Seconds now, Seconds purge_before)
      : snapshot_(snapshot), model_(model), dice_(dice), now_(now), purge_before_(purge_before) {}

  /// Every entry of every table.
  Result<> compare_all(std::span<const Shape> shapes);
  /// One read, with any bounds, direction, projection and seeks.
  Result<> compare_random_read(const Shape& shape);
  Result<> compare_random_entries();

 private:
  struct Read {
    const Shape& shape;
    Position lower;
    Position upper;
    bool backwards = false;
    bool seeks = false;
    bool passes_dead = false;
    bool visits_live_rows = false;
    /// Whether tombstones and expired cells are compared too.
    bool shows_dead = false;
    std::optional<model::Projection> wanted;
  };
  using Seen = std::vector<std::pair<Position, Bytes>>;

  Position random_key(const Shape& shape, BytesView partition);
  Position random_key_within(const Read& read);
  /// What a reader sees of a record, encoded; empty for nothing. `row` is the record of an element's row.
  Bytes seen_of(const Read& read, Record record, const Record& row) const;
  Result<Bytes> seen_in_store(const Read& read, Cursor& cursor);
  Seen seen_in_model(const Read& read) const;
  /// Gives how many of the rows ahead it has passed by Cursor::load_live_rows().
  Result<std::size_t> compare_live_rows(const Read& read, Cursor& cursor,
                                        std::span<const Seen::value_type> ahead);
  Result<> compare_walk(const Read& read);
  Result<> compare_deletions(const Read& read);
  Result<> compare_entries(const Bytes& lower, std::size_t most);

  Snapshot& snapshot_;
  const Model& model_;
  Dice& dice_;
  const Seconds now_;
  const Seconds purge_before_;
};

/// The number of the workload's last batch that it holds; 0 for none.
Result<std::uint64_t> last_batch_in(Snapshot snapshot);

}  // namespace sibila::store::trials
