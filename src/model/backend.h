#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "model/mutation.h"
#include "model/read.h"
#include "schema/schema.h"
#include "sibila/consistency.h"

namespace sibila::model {

/// Makes mutations from the rows of each read. `write_time` is later than that of every earlier decision.
/// It must be quick, and may be called again if its rows turn out to be stale. The mutations last until then.
using Decide = std::move_only_function<Result<Mutations>(std::span<const std::vector<RowCopy>> rows,
                                                         Timestamp write_time)>;

struct WriteOptions {
  enum class Kind { kSimple, kLoggedBatch, kUnloggedBatch };

  Consistency consistency = Consistency::kOne;
  Kind kind = Kind::kSimple;
  /// For what is derived from other rows. If it meets a TRUNCATE it is dropped, and a lone node does not
  /// sync it.
  bool is_derived = false;
};

/// A write that depends on what is stored.
struct Update {
  std::vector<Read> reads;  ///< Each gives at most `expected_rows` rows: here that is a limit.
  Decide decide;
  Consistency consistency = Consistency::kOne;
  WriteOptions::Kind kind = WriteOptions::Kind::kSimple;
  /// Set for a conditional write, which must be linearizable.
  std::optional<Consistency> serial_consistency;
};

/// Makes the next schema from the current one, or nothing to keep it. Changes run one at a time.
using SchemaEdit = std::move_only_function<Result<std::optional<schema::Schema>>(const schema::Schema&)>;

/// What statements read and write through. Safe to share between threads; no call blocks on the disk.
/// A read that meets a TRUNCATE or a DROP gives the rows from before it, or those from after it, or fails; it
/// never gives a part. A write for a retired generation leaves nothing.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The current schema. Cheap: every request asks.
  virtual schema::SchemaPtr schema() const = 0;

  /// Completes once the change is durable and schema() shows it.
  virtual void change_schema(SchemaEdit edit, Completion<> done) = 0;

  /// Gives `sink` the live rows that pass the filter. `read` and `sink` must last until `done` is called.
  virtual void read(const Read& read, RowSink& sink, Completion<> done) = 0;

  /// Completes once the mutations are durable. Each is applied whole, and all or none of a logged batch's.
  /// Each is for a partition of its own, here and in a decision. They are needed only during the call.
  virtual void write(Mutations mutations, WriteOptions options, Completion<> done) = 0;

  /// Reads, decides and writes with no other write in between. Completes once what it read and what it
  /// wrote are durable. `update` must last until `done` is called.
  virtual void update(Update& update, Completion<> done) = 0;
};

}  // namespace sibila::model
