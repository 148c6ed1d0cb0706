#include "store/segment/compression.h"

#include <lz4.h>
#include <zstd.h>

#include "base/pooled.h"

namespace sibila::store {
namespace {

constexpr std::size_t kLeastWorthCompressing = 48;
constexpr int kZstdLevel = 3;
/// Above any value, and within what LZ4 counts.
constexpr std::size_t kLargestExpanded = LZ4_MAX_INPUT_SIZE;
/// A block of zstd has at most 128 KiB and takes at least four bytes.
constexpr std::size_t kGreatestRatio = 32 << 10;

template <auto kMake, auto kFree>
struct ZstdContext {
  ~ZstdContext() { kFree(state); }
  void clear() {}

  decltype(kMake()) state = kMake();
};

/// 0 if the result does not fit.
std::size_t compress_into(char* to, std::size_t room, BytesView bytes, Codec codec) {
  if (codec == Codec::kLz4)
    return LZ4_compress_default(bytes.data(), to, static_cast<int>(bytes.size()), static_cast<int>(room));
  const auto context = Pool<ZstdContext<ZSTD_createCCtx, ZSTD_freeCCtx>>::take();
  const std::size_t size =
      ZSTD_compressCCtx(context->state, to, room, bytes.data(), bytes.size(), kZstdLevel);
  return ZSTD_isError(size) != 0 ? 0 : size;
}

bool expand_into(char* to, const Compressed& from) {
  if (from.codec == Codec::kLz4) {
    return LZ4_decompress_safe(from.stored.data(), to, static_cast<int>(from.stored.size()),
                               static_cast<int>(from.size)) == static_cast<int>(from.size);
  }
  const auto context = Pool<ZstdContext<ZSTD_createDCtx, ZSTD_freeDCtx>>::take();
  return ZSTD_decompressDCtx(context->state, to, from.size, from.stored.data(), from.stored.size()) ==
         from.size;
}

}  // namespace

void append_compressed(Bytes& out, BytesView bytes, Codec codec) {
  Bytes smaller;
  if (codec != Codec::kNone && bytes.size() >= kLeastWorthCompressing) {
    const std::size_t most = bytes.size() - bytes.size() / 8;
    smaller.resize_and_overwrite(
        most, [&](char* data, std::size_t /*room*/) { return compress_into(data, most, bytes, codec); });
  }
  out.push_back(static_cast<char>(smaller.empty() ? Codec::kNone : codec));
  if (!smaller.empty()) append_varint(out, bytes.size());
  append_sized(out, smaller.empty() ? bytes : smaller);
}

Compressed Compressed::take(ByteReader& reader) {
  Compressed found{.codec = static_cast<Codec>(reader.take_byte())};
  if (found.codec != Codec::kNone) found.size = reader.take_varint();
  found.stored = reader.take_sized();
  if (found.codec == Codec::kNone) found.size = found.stored.size();
  if (found.codec > Codec::kZstd || found.size > kLargestExpanded ||
      found.size > found.stored.size() * kGreatestRatio) {
    reader.mark_failed();
    return {};
  }
  return found;
}

bool Compressed::expand(Bytes& out) const {
  if (codec == Codec::kNone) {
    out = stored;
    return true;
  }
  out.resize_and_overwrite(
      size, [&](char* data, std::size_t /*room*/) { return expand_into(data, *this) ? size : 0; });
  return out.size() == size;
}

}  // namespace sibila::store
