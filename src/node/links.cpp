#include "node/links.h"

#include <atomic>

#include "base/log.h"
#include "base/wait.h"
#include "net/connect.h"

namespace sibila::node {
namespace {

constexpr std::chrono::seconds kDialTimeout(2);
constexpr std::chrono::seconds kTimeToProve(10);
/// Nodes at one address share a backlog of replies, so one that takes none of its own for this long is
/// dropped.
constexpr std::chrono::seconds kLongestStall(5);
constexpr std::size_t kMostUnproven = 256;
/// A connection tells of its backlog in steps of this, so that few messages touch the shared count.
constexpr std::size_t kBacklogStep = 128 << 10;
/// So many bytes do not wait for the end of the turn. No larger buffer is kept afterwards.
constexpr std::size_t kWorthASend = 64 << 10;
constexpr std::size_t kLargestBesidePings = 8 << 10;
/// No ping would tell if a connection for large messages had broken, so one that is not in use is closed.
constexpr std::chrono::seconds kLongestIdleForBulk(10);

}  // namespace

void log_refused_node(const net::Endpoint& peer, std::string_view cause) {
  static std::atomic<std::chrono::seconds> last_logged;
  const auto now =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch());
  if (last_logged.exchange(now) != now) log::warning("Refusing a node at {}. {}", peer.host, cause);
}

std::shared_ptr<Budget> Backlogs::of(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  std::erase_if(by_peer_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Budget> backlog = by_peer_[peer].lock();
  if (!backlog) by_peer_[peer] = backlog = std::make_shared<Budget>(limit_);
  return backlog;
}

std::size_t Backlogs::largest() {
  const std::lock_guard lock(mutex_);
  std::size_t most = 0;
  for (const auto& [peer, weak] : by_peer_) {
    if (const std::shared_ptr<Budget> backlog = weak.lock()) most = std::max(most, backlog->used());
  }
  return most;
}

/// One connection, dialled or accepted.
class Links::Link final : public net::StreamHandler, public std::enable_shared_from_this<Link> {
 public:
  /// `peer` is the endpoint to dial, or the address that has dialled.
  Link(Links& owner, std::string peer, LinkPurpose its_purpose, bool is_bulk = false)
      : id(++owner.last_link_),
        purpose(its_purpose),
        owner_(owner),
        peer_(std::move(peer)),
        is_bulk_(is_bulk),
        backlog_(owner.options_.backlogs->of(is_bulk ? peer_ + " bulk" : peer_)) {}

  void dial() {
    const Options& options = owner_.options_;
    net::ConnectOptions how{.timeout = kDialTimeout};
    const Bytes opening = make_opening(options.tls != nullptr, purpose);
    if (options.tls) {
      how.tls = {.context = options.tls, .verified_name = kNodeName, .preamble = opening};
    } else {
      gathered_ = opening;
    }
    net::connect(*owner_.loop_, net::parse_endpoint(peer_, 0).value_or(net::Endpoint()), std::move(how),
                 [weak = weak_from_this()](Result<std::unique_ptr<net::Stream>> stream) {
                   const std::shared_ptr<Link> self = weak.lock();
                   if (!self) return;
                   if (!stream) return self->on_closed(stream.error());
                   self->stream_ = *std::move(stream);
                   self->stream_->start(*self);
                   self->flush();
                 });
  }

  void serve(std::unique_ptr<net::Stream> plain) {
    is_accepted_ = true;
    stream_ = std::move(plain);
    if (owner_.options_.tls) {
      stream_ = net::accept_tls(std::move(stream_), *owner_.options_.tls);
      owner_.unproven_.insert(id);
      proof_deadline_.emplace(*owner_.loop_).start(kTimeToProve, [this] { on_closed({}); });
    }
    stream_->start(*this);
    stream_->resume_reading();
  }

  void send(BytesView message) {
    if (!unanswered_since) unanswered_since = owner_.steady_now();
    if (is_bulk_) close_when_idle();
    if (backlog_->is_spent()) count_backlog();
    if (backlog_->is_spent() || message.size() > kLargestMessage) return;
    append_frame(gathered_, message);
    if (gathered_.size() >= kWorthASend) return flush();
    if (std::exchange(is_flush_due_, true)) return;
    Turn::defer([self = shared_from_this()] {
      self->is_flush_due_ = false;
      self->flush();
    });
  }

  /// A deferred flush may keep it a little longer, but it hears no more.
  void close() {
    stream_.reset();
    proof_deadline_.reset();
    stall_timer_.reset();
    idle_timer_.reset();
  }

  void on_closed(const Error& reason) override {
    const std::shared_ptr<Link> self = shared_from_this();
    end_wait_for_proof();
    close();
    is_accepted_ ? forget_accepted(reason) : forget_dialled(reason);
  }

  const cluster::LinkId id;
  const LinkPurpose purpose;
  /// When it was first given a message after the last that came by it.
  std::optional<cluster::Duration> unanswered_since;

 private:
  void flush() {
    if (stream_ && !gathered_.empty()) {
      stream_->send(gathered_);
      bytes_given_ += std::ssize(gathered_);
      gathered_.clear();
      if (gathered_.capacity() > kWorthASend) Bytes().swap(gathered_);
    }
    count_backlog();
    if (is_accepted_ && !stall_timer_) watch_for_stall();
  }

  std::int64_t bytes_taken() const { return bytes_given_ - static_cast<std::int64_t>(stream_->unsent()); }

  void watch_for_stall() {
    if (!stream_ || stream_->unsent() < kBacklogStep) return stall_timer_.reset();
    if (!stall_timer_) stall_timer_.emplace(*owner_.loop_);
    stall_timer_->start(kLongestStall, [this, before = bytes_taken()] {
      bytes_taken() > before ? watch_for_stall() : on_closed({});
    });
  }

  void close_when_idle() {
    if (!idle_timer_) idle_timer_.emplace(*owner_.loop_);
    idle_timer_->start(kLongestIdleForBulk, [this, before = stream_ ? bytes_taken() : 0] {
      stream_&& bytes_taken() > before ? close_when_idle() : on_closed({});
    });
  }

  void count_backlog() {
    unsent_.resize((gathered_.size() + (stream_ ? stream_->unsent() : 0)) / kBacklogStep * kBacklogStep);
  }

  void on_drained() override { count_backlog(); }

  std::size_t on_received(BytesView bytes) override {
    const std::shared_ptr<Link> self = shared_from_this();
    if (!bytes.empty()) end_wait_for_proof();
    for (BytesView rest = bytes;;) {
      const Result<std::optional<BytesView>> message = take_message(rest);
      if (!message) {
        log::warning("Closing a connection with {}. {}", peer_, message.error().message);
        on_closed(message.error());
        return bytes.size();
      }
      if (!*message) return bytes.size() - rest.size();
      unanswered_since.reset();
      owner_.options_.on_message(**message, id);
    }
  }

  /// Under TLS, no byte comes from a peer that has not been verified.
  void end_wait_for_proof() {
    if (!proof_deadline_) return;
    proof_deadline_.reset();
    owner_.unproven_.erase(id);
  }

  void forget_accepted(const Error& reason) {
    owner_.accepted_.erase(id);
    if (net::is_tls_failure(reason)) log_refused_node({peer_}, reason.message);
  }

  void forget_dialled(const Error& reason) {
    Dialled& dialled = is_bulk_ ? owner_.dialled_for_bulk_ : owner_.dialled_;
    const auto current = dialled.find(peer_);
    if (current == dialled.end() || current->second.get() != this) return;
    if (net::is_tls_failure(reason) &&
        std::exchange(owner_.logged_tls_failures_[peer_], reason.message) != reason.message)
      log::warning("Cannot link to the node at {}. {}", peer_, reason.message);
    dialled.erase(current);
    if (!is_bulk_) owner_.options_.on_unreachable(peer_);
  }

  Links& owner_;
  const std::string peer_;
  const bool is_bulk_;
  const std::shared_ptr<Budget> backlog_;
  Budget::Claim unsent_{backlog_.get()};
  std::unique_ptr<net::Stream> stream_;
  std::optional<net::Timer> proof_deadline_;
  std::optional<net::Timer> stall_timer_;
  std::optional<net::Timer> idle_timer_;
  Bytes gathered_;
  std::int64_t bytes_given_ = 0;
  bool is_accepted_ = false;
  bool is_flush_due_ = false;
};

Links::Links(std::shared_ptr<net::EventLoop> loop, Options options)
    : loop_(std::move(loop)), options_(std::move(options)) {}

Links::~Links() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  // The loop may outlive this, so it first runs what has been posted for it.
  loop_->run_and_wait([] {});
  loop_.reset();
}

void Links::stop() {
  static_cast<void>(wait_for([this](Completion<> done) {
    loop_->post([this, stopped = std::move(done)]() mutable {
      scheduler_.stop();
      for (const auto& [endpoint, link] : dialled_) link->close();
      for (const auto& [endpoint, link] : dialled_for_bulk_) link->close();
      for (const auto& [id, link] : accepted_) link->close();
      dialled_.clear();
      dialled_for_bulk_.clear();
      accepted_.clear();
      // After the work that earlier tasks of this turn have deferred.
      Turn::defer([last = std::move(stopped)]() mutable { last({}); });
    });
  }));
}

void Links::send(const std::string& endpoint, BytesView message) {
  if (scheduler_.is_stopped()) return;
  const bool is_bulk = options_.purpose == LinkPurpose::kControl && message.size() > kLargestBesidePings;
  std::shared_ptr<Link>& link = (is_bulk ? dialled_for_bulk_ : dialled_)[endpoint];
  if (!link) (link = std::make_shared<Link>(*this, endpoint, options_.purpose, is_bulk))->dial();
  link->send(message);
}

void Links::reply(cluster::LinkId link, const std::string& endpoint, BytesView message) {
  const auto open = accepted_.find(link);
  if (open == accepted_.end()) return;
  open->second->purpose == LinkPurpose::kData ? open->second->send(message) : send(endpoint, message);
}

void Links::reconnect(const std::string& endpoint) {
  const auto link = dialled_.find(endpoint);
  if (link == dialled_.end() || !link->second->unanswered_since) return;
  if (steady_now() - *link->second->unanswered_since < kDialTimeout) return;
  link->second->close();
  if (const auto bulk = dialled_for_bulk_.extract(endpoint)) bulk.mapped()->close();
  dialled_.erase(link);
}

void Links::accept(std::unique_ptr<net::Stream> stream, LinkPurpose purpose) {
  net::move_stream(std::move(stream), *loop_,
                   [this, purpose](std::unique_ptr<net::Stream> moved) { adopt(std::move(moved), purpose); });
}

void Links::adopt(std::unique_ptr<net::Stream> stream, LinkPurpose purpose) {
  if (scheduler_.is_stopped()) return;
  // The oldest goes, or a few hundred silent strangers could keep every member out.
  if (unproven_.size() >= kMostUnproven) accepted_.at(*unproven_.begin())->on_closed({});
  if (accepted_.size() >= options_.most_accepted)
    return log_refused_node(stream->peer(), "There are too many connections");
  const auto link = std::make_shared<Link>(*this, stream->peer().host, purpose);
  accepted_.emplace(link->id, link);
  link->serve(std::move(stream));
}

void Links::resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) {
  const net::Endpoint named = net::parse_endpoint(endpoint, 0).value_or(net::Endpoint());
  net::resolve(
      *loop_, named.host,
      [this, port = named.port, answer = std::move(done)](Result<std::vector<std::string>> found) mutable {
        if (scheduler_.is_stopped()) return;
        if (found) {
          for (std::string& address : *found) address = net::to_string({address, port});
        }
        answer(std::move(found));
      });
}

}  // namespace sibila::node
