#pragma once

#include <cstdint>
#include <memory>

#include "base/bytes.h"
#include "base/result.h"
#include "storage/batch.h"
#include "storage/prefix.h"

/// Ordered keys and values. Nothing here knows what they mean.
namespace sibila::storage {

/// Combines two values of a key, in either order and any grouping. False if one is damaged.
using Merge = bool (*)(BytesView a, BytesView b, Bytes& merged);

/// The refusal of a view that may not block, when what it needs is on disk.
Failure cold();
bool is_cold(const Error& error);

class Cursor {
 public:
  virtual ~Cursor() = default;

  /// Confines the cursor to [lower, upper), and goes to the first or the last key there.
  virtual void seek(BytesView lower, BytesView upper) = 0;
  virtual void seek_last(BytesView lower, BytesView upper) = 0;
  /// The first is for after seek(), and the second for after seek_last().
  virtual void next() = 0;
  virtual void previous() = 0;

  /// False past either end, and after a failure.
  virtual bool valid() const = 0;
  /// Ask whenever valid() turns false.
  virtual Result<> status() const = 0;
  /// These last until the cursor moves.
  virtual BytesView key() const = 0;
  virtual BytesView value() const = 0;
};

enum class Reach {
  kPrefix,  ///< Each seek's bounds share their first kPrefixSize bytes.
  kAny,
  kBulk,  ///< As kAny, and what it reads is not worth caching.
};

/// For one thread at a time. It must outlive its cursors.
class View {
 public:
  virtual ~View() = default;

  /// False if the key is absent.
  virtual Result<bool> get(Family family, BytesView key, Bytes& value) = 0;
  virtual std::unique_ptr<Cursor> cursor(Family family, Reach reach) = 0;

  /// If false, reads that need the disk fail as cold(). Cursors keep the setting that they began with.
  bool may_block = true;
};

struct Usage {
  std::uint64_t markers_passed = 0;  ///< Of erased keys, by cursors, since the start.
  std::uint64_t cached_bytes = 0;    ///< Write buffers too.
};

/// Safe to share between threads, but for one writer at a time.
class Storage {
 public:
  virtual ~Storage() = default;

  /// Shows the keys as they are now, whatever is written later.
  virtual std::unique_ptr<View> snapshot() = 0;
  /// Cheaper: each get and each new cursor sees all that was written before it.
  virtual std::unique_ptr<View> latest() = 0;

  /// All or nothing, and visible at once. A crash loses only a tail of the batches.
  virtual Result<> write(const Batch& batch) = 0;
  /// What was written so far will outlive the process.
  virtual Result<> flush_log() = 0;
  /// What was written so far will outlive a power cut. Once it has failed, so do writes and syncs, until all
  /// that was written is known to be on disk again.
  virtual Result<> sync() = 0;
  /// Whether write() would wait for compactions to catch up.
  virtual bool is_stalled() const = 0;

  /// Fails, with what a client should hear, while only writes that make room or keep order are welcome.
  virtual Result<> check_room() const { return {}; }
  /// Call it a few times a second, from one thread that may block.
  virtual void tidy() {}

  virtual Usage usage() { return {}; }
  /// About how many bytes it takes. Quick.
  virtual std::uint64_t size_of(Family family) = 0;

  /// Moves recent writes from the log into sorted files. Blocks.
  virtual Result<> flush() = 0;
  /// Frees the keys in [lower, upper), which nobody will read or write again, or at least most. Blocks.
  virtual Result<> discard(Family family, BytesView lower, BytesView upper) = 0;
  /// Makes a discard() that is under way, and later ones, fail soon.
  virtual void cancel_discards() = 0;
};

}  // namespace sibila::storage
