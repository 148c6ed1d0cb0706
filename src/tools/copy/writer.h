#pragma once

#include <memory>

#include "tools/copy/reader.h"

namespace sibila::tools::copy {

/// Puts the source's pages into the destination's table, from any thread. The side and the table must outlive
/// it. Writing a page again changes nothing.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  virtual Result<> write(const Page& page) const = 0;
  /// Whether it goes by what the destination holds. If so, a page may be written again only once the
  /// requests of the last try can no longer take effect.
  virtual bool reads_first() const = 0;
};

/// Each cell with its write time and what is left of its TTL.
Result<std::unique_ptr<TableWriter>> prepare_cell_writer(const Side& to, const Table& table);

/// A counter cannot be set, so it adds what the destination's lacks of the source's.
Result<std::unique_ptr<TableWriter>> prepare_counter_writer(const Side& to, const Table& table);

/// Bound to a marker, it leaves the column as it is.
inline void append_unset(Bytes& values) {
  append_big_endian<std::int32_t>(values, -2);
}

}  // namespace sibila::tools::copy
