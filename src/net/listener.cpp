#include "net/listener.h"

#include "base/log.h"
#include "net/asio_state.h"
#include "net/connect.h"

namespace sibila::net {

struct Listener::State : std::enable_shared_from_this<State> {
  explicit State(EventLoop& home) : loop(home), acceptor(home.state().io), retry(home) {}

  void accept_next() {
    const std::size_t index = turn++ % loops.size();
    acceptor.async_accept(
        loops[index]->state().io, [self = shared_from_this(), index](SystemError error, Socket socket) {
          if (!self->acceptor.is_open()) return;
          if (error) {
            log::warning("Cannot accept a connection: {}", error.message());
            return self->retry.start(std::chrono::milliseconds(200),
                                     [state = self.get()] { state->accept_next(); });
          }
          EventLoop& owner = *self->loops[index];
          owner.post([&owner, index, notify = self->on_stream, accepted = std::move(socket)]() mutable {
            notify(index, make_stream(owner, std::move(accepted)));
          });
          self->accept_next();
        });
  }

  EventLoop& loop;
  Tcp::acceptor acceptor;
  Timer retry;
  Endpoint endpoint;
  std::vector<EventLoop*> loops;
  OnStream on_stream;
  std::size_t turn = 0;
};

Listener::Listener(std::shared_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<Listener>> Listener::bind(EventLoop& loop, const Endpoint& endpoint) try {
  const Tcp::endpoint wanted(asio::ip::make_address(TRY(resolve(endpoint.host)).front()), endpoint.port);
  auto state = std::make_shared<State>(loop);
  state->acceptor = Tcp::acceptor(loop.state().io, wanted);
  state->endpoint = {wanted.address().to_string(), state->acceptor.local_endpoint().port()};
  return std::unique_ptr<Listener>(new Listener(std::move(state)));
} catch (const boost::system::system_error& error) {
  return fail(ErrorCode::kIo, "Cannot listen on {}: {}", to_string(endpoint), error.code().message());
}

Listener::~Listener() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  state_->loop.run_and_wait([this] {
    state_->retry.cancel();
    SystemError ignored;
    static_cast<void>(state_->acceptor.close(ignored));
    state_.reset();
  });
}

const Endpoint& Listener::endpoint() const {
  return state_->endpoint;
}

void Listener::accept(std::vector<EventLoop*> loops, OnStream on_stream) {
  state_->loops = std::move(loops);
  state_->on_stream = std::move(on_stream);
  state_->loop.post([state = state_] { state->accept_next(); });
}

}  // namespace sibila::net
