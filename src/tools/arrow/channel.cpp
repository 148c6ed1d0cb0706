#include "tools/arrow/channel.h"

#include <array>
#include <cerrno>

#include <sys/socket.h>
#include <unistd.h>

#include "tools/output_file.h"

namespace sibila::tools::arrow {

Result<std::unique_ptr<Channel>> Channel::accept(int control) {
  char byte = 0;
  iovec data{.iov_base = &byte, .iov_len = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> ancillary{};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = ancillary.data();
  message.msg_controllen = ancillary.size();
  const ssize_t received = TEMP_FAILURE_RETRY(::recvmsg(control, &message, MSG_CMSG_CLOEXEC));
  if (received < 0) return cannot("read", "the control socket");
  if (received == 0) return nullptr;
  const cmsghdr* passed = CMSG_FIRSTHDR(&message);
  if (passed == nullptr || passed->cmsg_type != SCM_RIGHTS) return invalid("A request came without a socket");
  int socket = -1;
  std::memcpy(&socket, CMSG_DATA(passed), sizeof socket);
  return std::make_unique<Channel>(socket);
}

Channel::~Channel() {
  ::close(socket_);
}

Result<std::string> Channel::read_request() const {
  std::string request;
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(::read(socket_, buffer.data(), buffer.size()));
    if (size < 0) return cannot("read", "the request");
    if (size == 0) return request;
    request.append(buffer.data(), size);
  }
}

Result<> Channel::send(Frame kind, BytesView payload) {
  const std::scoped_lock lock(sending_);
  TRY(write(std::to_underlying(kind) + big_endian<std::uint64_t>(payload.size())));
  return write(payload);
}

Result<> Channel::write(BytesView bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return cannot("write", "the stream");
    bytes.remove_prefix(sent);
  }
  return {};
}

}  // namespace sibila::tools::arrow
