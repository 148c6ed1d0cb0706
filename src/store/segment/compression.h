#pragma once

#include "base/bytes.h"

/// Bytes that may be compressed: a codec, the size, and the stored bytes after their own size.
namespace sibila::store {

/// A flush, which writers may be waiting for, takes the quicker. What compactions write lasts longer.
enum class Codec : std::uint8_t { kNone, kLz4, kZstd };

/// Stores them as they are unless the codec saves an eighth.
void append_compressed(Bytes& out, BytesView bytes, Codec codec);

struct Compressed {
  /// Damage fails the reader.
  static Compressed take(ByteReader& reader);
  /// False if it is damaged.
  bool expand(Bytes& out) const;

  Codec codec = Codec::kNone;
  std::size_t size = 0;
  BytesView stored;
};

}  // namespace sibila::store
