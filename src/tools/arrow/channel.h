#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/result.h"

namespace sibila::tools::arrow {

/// A frame is one of these bytes, a big-endian length of 64 bits, and that many bytes.
///
/// Arrow's own stream format cannot carry an error, and its readers take the end of the input for the end of
/// the rows. Here a stream is whole only if kEnd closes it.
enum class Frame : char {
  kSchema = 'S',    ///< An IPC message. It comes first.
  kBatch = 'B',     ///< An IPC message.
  kEstimate = 'N',  ///< The table's rows, in digits. Only in a description, and only if it can be had.
  kEnd = 'Z',
  kError = 'E',  ///< A text. It ends the stream, and may come first.
};

/// The socket of one stream.
class Channel {
 public:
  /// Waits for the client to pass a socket. Null once it has closed `control`.
  static Result<std::unique_ptr<Channel>> accept(int control);

  /// It takes over the descriptor.
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  Result<std::string> read_request() const;
  /// Waits while the client does not read, which is what bounds the memory. Any thread may call it.
  Result<> send(Frame kind, BytesView payload);

 private:
  Result<> write(BytesView bytes) const;

  int socket_;
  std::mutex sending_;
};

}  // namespace sibila::tools::arrow
