#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/result.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
}  // namespace rocksdb

namespace sibila::upgrade {

/// The RocksDB database of a folder of format 1, opened so that no file changes.
class OldStore {
 public:
  enum class Family { kMetadata, kLive, kDead };

  /// Walks a family's keys in order. The store must outlive it.
  class Cursor {
   public:
    /// It is invalid until a seek, and never comes to `upper`.
    Cursor(const OldStore& store, Family family, Bytes upper);
    ~Cursor();

    /// Goes to the first key from `target` on.
    Result<> seek(BytesView target);
    Result<> next();

    bool is_valid() const;
    /// These last until it moves.
    BytesView key() const;
    BytesView value() const;

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

  /// Refuses a store that has lost something, and names the file. With `salvages` a damaged log is read up to
  /// the damage. The logs are replayed into memory, and it needs little more than that.
  static Result<std::unique_ptr<OldStore>> open(const std::filesystem::path& path, bool salvages);
  ~OldStore();

  Result<std::optional<Bytes>> get(Family family, BytesView key) const;
  /// When one of its files was last written.
  Timestamp last_written() const { return last_written_; }

 private:
  OldStore();

  std::unique_ptr<rocksdb::DB> database_;
  /// In the order of Family.
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  Timestamp last_written_ = 0;
};

}  // namespace sibila::upgrade
