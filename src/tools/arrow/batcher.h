#pragma once

#include <functional>
#include <span>

#include "sibila/rows.h"
#include "tools/arrow/array.h"

namespace sibila::tools::arrow {

/// Takes a batch of rows, as an IPC message.
using BatchSink = std::function<Result<>(BytesView batch)>;

/// Turns pages of rows into batches of about a megabyte. The fields and the sink must outlive it.
class Batcher {
 public:
  Batcher(std::span<const Field> fields, const BatchSink& sink)
      : fields_(fields), sink_(sink), columns_(fields.begin(), fields.end()) {}

  Result<> add(const Rows& page);
  /// Sends the rows that it holds, if any.
  Result<> flush();

 private:
  Result<> add_row(const session::Answer& page, std::size_t row);
  bool is_full() const;

  std::span<const Field> fields_;
  const BatchSink& sink_;
  std::vector<Array> columns_;
};

}  // namespace sibila::tools::arrow
