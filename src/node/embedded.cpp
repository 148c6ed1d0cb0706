#include "node/embedded.h"

namespace sibila::node {
namespace {

class EmbeddedTransport final : public session::Transport {
 public:
  explicit EmbeddedTransport(std::shared_ptr<Node> node) : node_(std::move(node)) {}

  void run(const session::Exchange& exchange, Completion<protocol::Reply> done) override {
    auto on_reply = [this, &exchange, answer = std::move(done)](Result<protocol::Reply> reply) mutable {
      const session::Preparation* lost =
          reply ? nullptr : session::unprepared_statement(exchange, reply.error());
      if (lost == nullptr) return answer(std::move(reply));
      prepare_again(*lost, exchange, std::move(answer));
    };
    session::Descriptions held;
    const query::Client client{.keyspace = exchange.keyspace, .identity = {query::Identity::Kind::kOwner}};
    std::visit(
        [&](const auto& request) {
          if constexpr (requires(query::Engine& engine) { engine.run(client, request, false, nullptr); }) {
            node_->engine().run(client, request, exchange.statement.options.traced, std::move(on_reply));
          }
        },
        session::to_request(exchange, held));
  }

 private:
  void prepare_again(const session::Preparation& lost, const session::Exchange& exchange,
                     Completion<protocol::Reply> done) {
    node_->engine().run(
        {lost.keyspace}, protocol::Prepare{lost.text}, false,
        [this, &lost, &exchange, answer = std::move(done)](Result<protocol::Reply> reply) mutable {
          if (!reply) return answer(std::move(reply));
          lost.described.store(
              std::make_shared<const protocol::Prepared>(std::get<protocol::Prepared>(reply->result)));
          run(exchange, std::move(answer));
        });
  }

  std::shared_ptr<Node> node_;
};

}  // namespace

std::unique_ptr<session::Transport> embedded_transport(std::shared_ptr<Node> node) {
  return std::make_unique<EmbeddedTransport>(std::move(node));
}

}  // namespace sibila::node
