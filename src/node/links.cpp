#include "node/links.h"

#include <zlib.h>

#include "base/log.h"
#include "base/wait.h"
#include "net/connect.h"

namespace sibila::node {
namespace {

/// It rises with every change that an earlier release would misread, such as one to the encoding of patches.
constexpr std::uint8_t kLinkVersion = 2;
constexpr std::size_t kLargestMessage = std::size_t{256} << 20;
constexpr std::chrono::seconds kDialTimeout(2);

std::uint32_t checksum_of(BytesView message) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(message.data()), message.size()));
}

}  // namespace

Result<std::optional<BytesView>> take_message(BytesView& input) {
  ByteReader reader(input);
  const BytesView magic = reader.take(kLinkMagic.size());
  const std::uint8_t version = reader.take_byte();
  const std::size_t size = reader.take_big_endian<std::uint32_t>();
  const auto checksum = reader.take_big_endian<std::uint32_t>();
  if (!reader.ok()) return std::nullopt;
  if (magic != kLinkMagic || size > kLargestMessage)
    return fail(ErrorCode::kProtocol, "Its message is malformed");
  if (version != kLinkVersion)
    return fail(
        ErrorCode::kProtocol,
        "It speaks version {} between nodes, and this one {}. Run the same release of Sibila on every node",
        version, kLinkVersion);
  const BytesView message = reader.take(size);
  if (!reader.ok()) return std::nullopt;
  if (checksum_of(message) != checksum) return fail(ErrorCode::kProtocol, "Its message fails its checksum");
  input = reader.rest();
  return message;
}

class Links::Link final : public net::StreamHandler, public std::enable_shared_from_this<Link> {
 public:
  Link(Links& owner, std::string endpoint)
      : opened_at(owner.steady_now()), owner_(owner), endpoint_(std::move(endpoint)) {}

  void dial() {
    net::connect(*owner_.loop_, net::parse_endpoint(endpoint_, 0).value_or(net::Endpoint()),
                 {.timeout = kDialTimeout, .tls = owner_.tls_},
                 [weak = weak_from_this()](Result<std::unique_ptr<net::Stream>> stream) {
                   const std::shared_ptr<Link> self = weak.lock();
                   if (!self) return;
                   if (!stream) return self->on_closed(stream.error());
                   self->stream_ = *std::move(stream);
                   self->stream_->start(*self);
                   self->flush();
                 });
  }

  void send(BytesView message) {
    if (gathered_.size() + (stream_ ? stream_->unsent() : 0) > owner_.most_unsent ||
        message.size() > kLargestMessage)
      return;
    const bool is_first = gathered_.empty();
    gathered_.append(kLinkMagic).push_back(kLinkVersion);
    append_big_endian(gathered_, static_cast<std::uint32_t>(message.size()));
    append_big_endian(gathered_, checksum_of(message));
    gathered_.append(message);
    if (is_first) Turn::defer([self = shared_from_this()] { self->flush(); });
  }

  const cluster::Duration opened_at;

 private:
  void flush() {
    if (stream_ && !gathered_.empty()) stream_->send(std::exchange(gathered_, {}));
  }

  /// Only a server that is no Sibila says anything here.
  std::size_t on_received(BytesView bytes) override { return bytes.size(); }

  void on_closed(const Error& reason) override {
    const std::shared_ptr<Link> self = shared_from_this();
    if (net::is_tls_failure(reason) &&
        std::exchange(owner_.logged_tls_failures_[endpoint_], reason.message) != reason.message)
      log::warning("Cannot link to the node at {}. {}", endpoint_, reason.message);
    owner_.links_.erase(endpoint_);
    owner_.on_unreachable(endpoint_);
  }

  Links& owner_;
  const std::string endpoint_;
  std::unique_ptr<net::Stream> stream_;
  Bytes gathered_;
};

Links::Links(std::unique_ptr<net::EventLoop> loop, const net::TlsContextPtr& tls) : loop_(std::move(loop)) {
  if (tls) tls_ = {.context = tls, .verified_name = kNodeName, .preamble = Bytes(kTlsLinkMagic)};
  timer_.emplace(*loop_);
}

Links::~Links() {
  loop_.reset();
}

void Links::stop() {
  static_cast<void>(wait_for([this](Completion<> done) {
    loop_->post([this, stopped = std::move(done)]() mutable {
      is_stopped_ = true;
      timer_.reset();
      links_.clear();
      // After the work that earlier tasks of this turn have deferred.
      Turn::defer([last = std::move(stopped)]() mutable { last({}); });
    });
  }));
}

cluster::Duration Links::steady_now() const {
  return std::chrono::floor<cluster::Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

void Links::post(Task task) {
  const std::lock_guard lock(mutex_);
  posted_.push_back(std::move(task));
  if (!std::exchange(is_run_due_, true)) loop_->post([this] { run_posted(); });
}

/// A request is a chain of tasks, each posted by the last. Returning to the loop would cost a system call for
/// each link of the chain.
void Links::run_posted() {
  constexpr int kMostRounds = 8;
  for (int round = 0; round < kMostRounds; ++round) {
    {
      const std::lock_guard lock(mutex_);
      running_.swap(posted_);
      is_run_due_ = !running_.empty();
      if (!is_run_due_) return;
    }
    for (Task& task : running_) {
      if (!is_stopped_) std::exchange(task, nullptr)();
    }
    running_.clear();
  }
  loop_->post([this] { run_posted(); });
}

void Links::wake_at(cluster::Duration time, Task task) {
  timer_->start(time - steady_now(), std::move(task));
}

void Links::send(const std::string& endpoint, Bytes message) {
  std::shared_ptr<Link>& link = links_[endpoint];
  if (!link) (link = std::make_shared<Link>(*this, endpoint))->dial();
  link->send(message);
}

void Links::reconnect(const std::string& endpoint) {
  const auto link = links_.find(endpoint);
  if (link != links_.end() && steady_now() - link->second->opened_at > kDialTimeout) links_.erase(link);
}

void Links::resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) {
  const net::Endpoint named = net::parse_endpoint(endpoint, 0).value_or(net::Endpoint());
  net::resolve(
      *loop_, named.host,
      [this, port = named.port, answer = std::move(done)](Result<std::vector<std::string>> found) mutable {
        if (is_stopped_) return;
        if (found) {
          for (std::string& address : *found) address = net::to_string({address, port});
        }
        answer(std::move(found));
      });
}

}  // namespace sibila::node
