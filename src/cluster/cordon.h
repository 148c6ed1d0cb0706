#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/result.h"
#include "model/token_ranges.h"
#include "replica/keys.h"

namespace sibila::cluster {

/// The tokens of one table that this replica shows to nobody, since it is about to forget what it has of
/// them: see heal/mending.h. It takes writes as usual. Safe to share between threads.
class Cordon {
 public:
  /// It stands for as long as the result lives. There is one at a time.
  std::shared_ptr<void> put_up(schema::Generation table, model::TokenRanges tokens) {
    const std::lock_guard lock(mutex_);
    tokens_ = std::move(tokens);
    SIBILA_CHECK(table_.exchange(table) == kNoTable);
    ++times_put_up_;
    return {nullptr, [this](void*) { table_ = kNoTable; }};
  }

  Result<> check(schema::Generation table, model::TokenRange tokens) const {
    if (table_ != table) return {};
    const std::lock_guard lock(mutex_);
    if (!model::overlaps_any(tokens, tokens_)) return {};
    return fail(ErrorCode::kIo, "A replica is mending a damaged page of those rows");
  }

  /// Of a key that starts as a partition's prefix does.
  Result<> check(BytesView key) const {
    if (key.size() < replica::kTokenPrefixSize) return {};
    return check(replica::generation_of(key), {replica::token_in(key), replica::token_in(key)});
  }

  std::uint64_t times_put_up() const { return times_put_up_; }

 private:
  static constexpr schema::Generation kNoTable = 0;

  std::atomic<schema::Generation> table_ = kNoTable;
  std::atomic<std::uint64_t> times_put_up_ = 0;
  mutable std::mutex mutex_;
  model::TokenRanges tokens_;
};

}  // namespace sibila::cluster
