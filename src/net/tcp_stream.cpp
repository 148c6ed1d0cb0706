#include <utility>

#include <netinet/tcp.h>

#include "net/asio_state.h"

namespace sibila::net {
namespace {

/// Outlives its TcpStream for as long as Asio has a callback for it.
class OpenSocket : public std::enable_shared_from_this<OpenSocket> {
 public:
  OpenSocket(EventLoop& loop, Socket socket) : loop_(loop), socket_(std::move(socket)) {
    SystemError ignored;
    static_cast<void>(socket_.set_option(Tcp::no_delay(true), ignored));
    probe_when_idle();
    static_cast<void>(socket_.non_blocking(true, ignored));
    const Tcp::endpoint remote = socket_.remote_endpoint(ignored);
    peer = {remote.address().to_string(), remote.port()};
  }

  /// So that a firewall keeps an idle connection, and one whose peer has vanished ends.
  void probe_when_idle() {
    constexpr int kIdleSeconds = 60;
    constexpr int kSecondsBetween = 10;
    SystemError ignored;
    static_cast<void>(socket_.set_option(Socket::keep_alive(true), ignored));
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &kIdleSeconds, sizeof kIdleSeconds);
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_KEEPINTVL, &kSecondsBetween,
                 sizeof kSecondsBetween);
  }

  void close() {
    handler = nullptr;
    SystemError ignored;
    static_cast<void>(socket_.close(ignored));
  }

  void await_input() {
    if (handler == nullptr || paused || std::exchange(awaiting_input_, true)) return;
    socket_.async_wait(Socket::wait_read, [self = shared_from_this()](SystemError) {
      self->awaiting_input_ = false;
      if (self->handler != nullptr && !self->paused) self->receive();
    });
  }

  void resume() {
    if (!std::exchange(paused, false)) return;
    loop_.post([self = shared_from_this()] {
      if (self->handler != nullptr && !self->paused) self->offer({});
    });
  }

  void send(BytesView bytes) {
    if (handler == nullptr) return;
    if (unsent() > 0) {
      output_.append(bytes);
      return;
    }
    // A failure shows again when the rest is tried, and is reported from there.
    SystemError error;
    bytes.remove_prefix(socket_.write_some(asio::buffer(bytes), error));
    if (bytes.empty()) return;
    output_ = bytes;
    await_room();
  }

  void finish() {
    finishing_ = true;
    SystemError ignored;
    if (unsent() == 0) static_cast<void>(socket_.shutdown(Socket::shutdown_send, ignored));
    resume();
  }

  std::size_t unsent() const { return output_.size() - sent_; }

  EventLoop& loop() const { return loop_; }

  /// Null if it has closed. Nothing may be waiting to be sent.
  std::shared_ptr<OpenSocket> move_to(EventLoop& other) {
    SystemError error;
    const Tcp protocol = socket_.local_endpoint(error).protocol();
    const int descriptor = error ? -1 : socket_.release(error);
    if (error) return nullptr;
    Socket socket(other.state().io);
    if (socket.assign(protocol, descriptor, error)) {
      ::close(descriptor);
      return nullptr;
    }
    auto moved = std::make_shared<OpenSocket>(other, std::move(socket));
    moved->input_ = std::move(input_);
    moved->paused = true;
    return moved;
  }

  StreamHandler* handler = nullptr;
  bool paused = false;
  std::size_t read_limit = SIZE_MAX;
  Endpoint peer;

 private:
  void receive() {
    auto& buffer = loop_.state().receive_buffer;
    SystemError error;
    const std::size_t size = socket_.read_some(asio::buffer(buffer, read_limit), error);
    if (error == asio::error::would_block) return await_input();
    if (error) return report_closed(error);
    offer({buffer.data(), size});
  }

  void offer(BytesView fresh) {
    const bool buffered = !input_.empty();
    const BytesView bytes = buffered ? BytesView(input_.append(fresh)) : fresh;
    const std::size_t used = finishing_ ? bytes.size() : handler->on_received(bytes);
    if (used == bytes.size()) {
      Bytes().swap(input_);
    } else if (buffered) {
      input_.erase(0, used);
    } else {
      input_ = bytes.substr(used);
    }
    await_input();
  }

  void await_room() {
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](SystemError) {
      if (self->handler != nullptr) self->send_rest();
    });
  }

  void send_rest() {
    SystemError error;
    sent_ += socket_.write_some(asio::buffer(BytesView(output_).substr(sent_)), error);
    if (error && error != asio::error::would_block) return report_closed(error);
    if (sent_ > unsent()) output_.erase(0, std::exchange(sent_, 0));
    if (unsent() > 0) return await_room();
    Bytes().swap(output_);
    if (finishing_) return finish();
    handler->on_drained();
  }

  void report_closed(SystemError error) {
    StreamHandler* last = handler;
    close();
    last->on_closed({ErrorCode::kConnection,
                     error == asio::error::eof ? "the peer closed the connection" : error.message()});
  }

  EventLoop& loop_;
  Socket socket_;
  Bytes input_;
  Bytes output_;
  std::size_t sent_ = 0;
  bool awaiting_input_ = false;
  bool finishing_ = false;
};

class TcpStream final : public Stream {
 public:
  explicit TcpStream(std::shared_ptr<OpenSocket> socket) : socket_(std::move(socket)) {}
  ~TcpStream() override { socket_->close(); }

  void start(StreamHandler& handler) override {
    socket_->handler = &handler;
    socket_->await_input();
  }
  void send(BytesView bytes) override { socket_->send(bytes); }
  std::size_t unsent() const override { return socket_->unsent(); }
  void pause_reading() override { socket_->paused = true; }
  void resume_reading() override { socket_->resume(); }
  void limit_reads(std::size_t bytes) override { socket_->read_limit = bytes; }
  void finish() override { socket_->finish(); }
  const Endpoint& peer() const override { return socket_->peer; }

  OpenSocket& socket() const { return *socket_; }

 private:
  std::shared_ptr<OpenSocket> socket_;
};

}  // namespace

std::unique_ptr<Stream> make_stream(EventLoop& loop, Socket socket) {
  return std::make_unique<TcpStream>(std::make_shared<OpenSocket>(loop, std::move(socket)));
}

void move_stream(std::unique_ptr<Stream> plain, EventLoop& to,
                 std::function<void(std::unique_ptr<Stream>)> done) {
  OpenSocket& socket = dynamic_cast<TcpStream&>(*plain).socket();
  // Later, since it keeps what its handler has left only once that has returned.
  socket.loop().post([&socket, &to, owner = std::move(plain), answer = std::move(done)]() mutable {
    std::shared_ptr<OpenSocket> moved = socket.move_to(to);
    if (!moved) return;
    to.post([arrived = std::move(moved), last = std::move(answer)] {
      last(std::make_unique<TcpStream>(arrived));
    });
  });
}

}  // namespace sibila::net
