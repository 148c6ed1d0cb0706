// A node without a server, for tests. It reads bare native-protocol frames on standard input, runs them on
// the engine and writes the replies to standard output. Its clock follows the requests' "now" option, and
// three queries are orders to the host itself: FLUSH, SWEEP and RESTART.

#include <array>
#include <iostream>

#include <unistd.h>

#include "base/wait.h"
#include "node/node.h"
#include "protocol/encode_response.h"
#include "protocol/requests.h"

namespace sibila {
namespace {

class Host {
 public:
  explicit Host(const char* folder)
      : settings_{.data_folder = folder, .sync = replica::SyncMode::kPeriodic} {}

  Result<> serve() {
    node_ = TRY(node::Node::open(settings_, clock_));
    protocol::FrameReader reader(protocol::kMaxRequestSize);
    Bytes input;
    std::array<char, 65536> chunk;
    for (ssize_t size = 0; (size = ::read(STDIN_FILENO, chunk.data(), chunk.size())) > 0;) {
      BytesView rest = input.append(chunk.data(), size);
      while (const std::optional<protocol::Frame> frame = TRY(reader.next(rest))) answer(*frame);
      input.erase(0, input.size() - rest.size());
    }
    return {};
  }

 private:
  void answer(const protocol::Frame& frame) {
    const protocol::Addressee to{frame.header.version, frame.header.stream};
    protocol::FrameWriter writer;
    if (const Result<protocol::Reply> reply = run(frame)) {
      if (const auto* set = std::get_if<protocol::KeyspaceSet>(&reply->result))
        client_.keyspace = set->keyspace;
      protocol::encode_reply(writer, to, *reply, {});
    } else {
      protocol::encode_error(writer, to, reply.error());
    }
    std::cout << writer.seal() << std::flush;
  }

  Result<protocol::Reply> run(const protocol::Frame& frame) {
    const protocol::Request request = TRY(protocol::decode_request(frame));
    if (const auto* query = std::get_if<protocol::Query>(&request)) {
      const Seconds ahead = query->options.now.value_or(0) - clock_.now_seconds();
      if (ahead > 0) clock_.advance(std::chrono::seconds(ahead));
      if (TRY(obey(query->text))) return protocol::Reply();
    }
    return wait_for<protocol::Reply>([&](Completion<protocol::Reply> done) {
      std::visit(
          [&](const auto& statement) {
            if constexpr (requires(query::Engine& engine) {
                            engine.run(client_, statement, false, nullptr);
                          }) {
              node_->engine().run(client_, statement, false, std::move(done));
            } else {
              done(invalid("The host takes statements only"));
            }
          },
          request);
    });
  }

  Result<bool> obey(std::string_view order) {
    if (order == "FLUSH") {
      TRY(node_->store().flush());
    } else if (order == "SWEEP") {
      TRY(node_->replica().compact());
    } else if (order == "RESTART") {
      node_.reset();
      node_ = TRY(node::Node::open(settings_, clock_));
    } else {
      return false;
    }
    return true;
  }

  node::Settings settings_;
  ManualClock clock_{system_clock().now() - 60 * kMicrosPerSecond};
  std::unique_ptr<node::Node> node_;
  query::Client client_;
};

}  // namespace
}  // namespace sibila

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a test may end so.
  const sibila::Result<> outcome =
      argc == 2 ? sibila::Host(argv[1]).serve() : sibila::invalid("usage: script_host FOLDER");
  if (!outcome) std::cerr << outcome.error().message << '\n';
  return outcome ? 0 : 1;
}
