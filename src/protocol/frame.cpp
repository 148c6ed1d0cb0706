#include "protocol/frame.h"

#include <utility>

#include "protocol/compression.h"
#include "protocol/segment.h"

namespace sibila::protocol {
namespace {

constexpr std::uint8_t kResponseBit = 0x80;
constexpr std::size_t kSmallestCompressed = 256;

/// Those versions are only ever refused, but in a header that their clients can read.
bool has_one_byte_stream(int version) {
  return version == 1 || version == 2;
}

Failure too_big(std::size_t size, std::size_t limit) {
  return fail(ErrorCode::kProtocol, "Request is too big: length {} exceeds maximum allowed length {}.", size,
              limit);
}

/// An idle connection keeps no large buffer. Each thread keeps one, for the next writer to fill.
constexpr std::size_t kKeptByConnection = 512;
constexpr std::size_t kKeptByThread = 512 << 10;
thread_local Bytes spare_buffer;

void empty_buffer(Bytes& buffer) {
  buffer.clear();
  if (buffer.capacity() <= kKeptByConnection) return;
  if (buffer.capacity() > spare_buffer.capacity() && buffer.capacity() <= kKeptByThread)
    buffer.swap(spare_buffer);
  Bytes().swap(buffer);
}

}  // namespace

Result<std::optional<Frame>> FrameReader::next(BytesView& input) {
  if (used_ == buffer_.size() || !framing.segments) {
    empty_buffer(buffer_);
    used_ = 0;
  }
  if (!framing.segments) return take_frame(input);
  while (true) {
    BytesView waiting = BytesView(buffer_).substr(used_);
    if (const std::optional<Frame> frame = TRY(take_frame(waiting))) {
      used_ = buffer_.size() - waiting.size();
      return frame;
    }
    buffer_.erase(0, std::exchange(used_, 0));
    header_.stream = 0;
    if (!TRY(take_segment(input, framing.compression == Compression::kLz4, buffer_))) return std::nullopt;
  }
}

Result<std::optional<Frame>> FrameReader::take_frame(BytesView& input) {
  awaited_ = 0;
  ByteReader in(input);
  const std::uint8_t first = in.take_byte();
  Header header{.version = first & ~kResponseBit, .is_response = (first & kResponseBit) != 0};
  header.flags = in.take_byte();
  header.stream =
      has_one_byte_stream(header.version) ? std::int16_t{in.take_byte()} : in.take_big_endian<std::int16_t>();
  header.opcode = static_cast<Opcode>(in.take_byte());
  const std::size_t size = in.take_big_endian<std::uint32_t>();
  if (!in.ok()) return std::nullopt;
  header_ = header;
  if (header.version < kMinVersion || header.version > kMaxVersion) {
    // Drivers match on these words to find a version that both sides have.
    return fail(ErrorCode::kProtocol,
                "Invalid or unsupported protocol version ({}); supported versions are (3/v3, 4/v4, 5/v5)",
                header.version);
  }
  if (size > max_body_size_) return too_big(size, max_body_size_);
  BytesView body = in.take(size);
  if (!in.ok()) {
    awaited_ = size;
    return std::nullopt;
  }
  input = in.rest();
  if ((header.flags & frame_flag::kCompressed) != 0 && header.version < 5 && !body.empty()) {
    body = TRY(decompress(body));
  }
  return Frame{header, body};
}

Result<BytesView> FrameReader::decompress(BytesView body) {
  if (framing.compression == Compression::kNone || framing.segments) {
    return fail(ErrorCode::kProtocol, "A frame is compressed, but STARTUP chose no compression");
  }
  if (framing.compression == Compression::kSnappy) {
    const std::size_t size = size_in_snappy(body).value_or(0);
    if (size > max_body_size_) return too_big(size, max_body_size_);
    if (!append_from_snappy(buffer_, body)) return fail(ErrorCode::kProtocol, "A frame is not valid Snappy");
    return buffer_;
  }
  ByteReader in(body);
  const std::size_t size = in.take_big_endian<std::uint32_t>();
  if (size > max_body_size_) return too_big(size, max_body_size_);
  if (!in.ok() || !append_decompressed(buffer_, in.rest(), size)) {
    return fail(ErrorCode::kProtocol, "A frame is not valid LZ4");
  }
  return buffer_;
}

Bytes& FrameWriter::begin(const Header& header) {
  if (frames_.empty() && spare_buffer.capacity() > frames_.capacity()) frames_.swap(spare_buffer);
  frame_start_ = frames_.size();
  constexpr std::size_t kLongestHeader = 9;
  append_up_to(frames_, kLongestHeader, [&](char* to) {
    *to++ = static_cast<char>(header.version | (header.is_response ? kResponseBit : 0));
    *to++ = static_cast<char>(header.flags);
    if (!has_one_byte_stream(header.version)) *to++ = static_cast<char>(header.stream >> 8);
    *to++ = static_cast<char>(header.stream);
    *to++ = static_cast<char>(header.opcode);
    return to + sizeof(std::int32_t);  // The body's size, which end() fills in.
  });
  body_start_ = frames_.size();
  return frames_;
}

void FrameWriter::end() {
  if (framing_.compression != Compression::kNone && !framing_.segments &&
      frames_.size() - body_start_ >= kSmallestCompressed) {
    const Bytes plain = frames_.substr(body_start_);
    frames_.resize(body_start_);
    if (framing_.compression == Compression::kSnappy) {
      append_snappy(frames_, plain);
    } else {
      append_big_endian(frames_, static_cast<std::int32_t>(plain.size()));
      append_compressed(frames_, plain);
    }
    frames_[frame_start_ + 1] |= frame_flag::kCompressed;
  }
  store_big_endian(&frames_[body_start_ - sizeof(std::int32_t)],
                   static_cast<std::int32_t>(frames_.size() - body_start_));
  if (!framing_.segments || frames_.size() <= kMaxSegmentPayload) return;
  seal_frames(frame_start_);
  if (frames_.size() > kMaxSegmentPayload) seal_frames(frames_.size());
}

void FrameWriter::set_framing(Framing framing) {
  seal_frames(frames_.size());
  framing_ = framing;
}

void FrameWriter::seal_frames(std::size_t size) {
  const BytesView whole = BytesView(frames_).substr(0, size);
  if (!framing_.segments) sealed_.append(whole);
  for (std::size_t start = 0; framing_.segments && start < size; start += kMaxSegmentPayload) {
    append_segment(sealed_, whole.substr(start, kMaxSegmentPayload), size <= kMaxSegmentPayload,
                   framing_.compression == Compression::kLz4);
  }
  frames_.erase(0, size);
}

BytesView FrameWriter::seal() {
  if (!framing_.segments && sealed_.empty()) return frames_;
  seal_frames(frames_.size());
  return sealed_;
}

void FrameWriter::clear() {
  empty_buffer(frames_);
  empty_buffer(sealed_);
}

}  // namespace sibila::protocol
