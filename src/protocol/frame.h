#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.h"
#include "base/result.h"

/// Cuts a connection's bytes into frames, and back, for either end.
namespace sibila::protocol {

inline constexpr int kMinVersion = 3;
inline constexpr int kMaxVersion = 5;
inline constexpr std::size_t kMaxRequestSize = std::size_t{16} << 20;
inline constexpr std::size_t kMaxResponseSize = std::size_t{512} << 20;
inline constexpr std::int16_t kEventStream = -1;

enum class Opcode : std::uint8_t {
  kError = 0x00,
  kStartup,
  kReady,
  kAuthenticate,
  kOptions = 0x05,
  kSupported,
  kQuery,
  kResult,
  kPrepare,
  kExecute,
  kRegister,
  kEvent,
  kBatch,
  kAuthChallenge,
  kAuthResponse,
  kAuthSuccess,
};

namespace frame_flag {
inline constexpr std::uint8_t kCompressed = 0x01;
inline constexpr std::uint8_t kTracing = 0x02;
inline constexpr std::uint8_t kCustomPayload = 0x04;
inline constexpr std::uint8_t kWarnings = 0x08;
}  // namespace frame_flag

struct Header {
  int version = kMaxVersion;
  bool is_response = false;
  std::uint8_t flags = 0;
  std::int16_t stream = 0;
  Opcode opcode = Opcode::kError;
};

struct Frame {
  Header header;
  BytesView body;  ///< Not compressed.
};

/// Segments cannot have Snappy.
enum class Compression : std::uint8_t { kNone, kLz4, kSnappy };

/// What the handshake settles. Until then, frames travel bare.
struct Framing {
  bool segments = false;
  Compression compression = Compression::kNone;
};

class FrameReader {
 public:
  explicit FrameReader(std::size_t max_body_size) : max_body_size_(max_body_size) {}

  /// Consumes the front of `input`, and gives the next frame if all of it has come. The frame lasts until
  /// the next call. After an error the connection's bytes mean nothing.
  Result<std::optional<Frame>> next(BytesView& input);

  /// Of the frame that next() last gave or refused, as far as it could be read.
  const Header& header() const { return header_; }

  void set_max_body_size(std::size_t size) { max_body_size_ = size; }

  /// The size of the frame that next() last found begun and not whole, or 0.
  std::size_t awaited() const { return awaited_; }
  /// Bytes that it has consumed and not yet given.
  std::size_t buffered() const { return framing.segments ? buffer_.size() - used_ : 0; }

  Framing framing;

 private:
  Result<std::optional<Frame>> take_frame(BytesView& input);
  Result<BytesView> decompress(BytesView body);

  std::size_t max_body_size_;
  Header header_;
  Bytes buffer_;  ///< Payloads of segments, or a body that was compressed.
  std::size_t used_ = 0;
  std::size_t awaited_ = 0;
};

/// Gathers frames, so that many leave in one system call.
class FrameWriter {
 public:
  /// Starts a frame. Append its body to the result, then call end().
  Bytes& begin(const Header& header);
  void end();

  /// For the frames that follow.
  void set_framing(Framing framing);

  std::size_t size() const { return frames_.size() + sealed_.size(); }
  /// All that was gathered, as it goes on the wire. Call clear() once it is sent.
  BytesView seal();
  void clear();

 private:
  void seal_frames(std::size_t size);

  Framing framing_;
  Bytes frames_;
  std::size_t frame_start_ = 0;
  std::size_t body_start_ = 0;
  Bytes sealed_;
};

}  // namespace sibila::protocol
