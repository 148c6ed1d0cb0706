#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Whose answers a consistency level needs: so many of each group.
class Quorum {
 public:
  static Quorum to_read(const Context& context, const View& view, std::string_view keyspace,
                        ring::Token token, Consistency level);
  /// While ranges move, the level must be met among the old replicas and among the new.
  static Quorum to_write(const Context& context, const View& view, std::string_view keyspace,
                         ring::Token token, Consistency level);
  static Quorum majority_of(Members voters);

  bool is_met_by(const Members& members) const;
  /// Every replica, also those that count for nothing at this level.
  const Members& replicas() const { return replicas_; }
  /// Everyone in a group.
  Members members() const;
  /// The first of `candidates` that are enough.
  Members choose(const Members& candidates) const;

  /// Unavailable, with Cassandra's fields, if too few are up.
  Result<> check_available(const Liveness& liveness) const;
  /// A read or a write timeout, with Cassandra's fields. It quotes a cause that lies in a replica's storage.
  Failure timeout(ErrorCode code, const Members& answered, std::string write_type = "",
                  const std::optional<Error>& cause = {}, int contentions = 0) const;

 private:
  struct Group {
    Members members;
    int needed = 0;

    int count_of(const Members& some) const;
  };

  void add_groups(const Layout& layout, std::string_view keyspace, ring::Token token,
                  const std::string& local);
  const Group& first_unmet(const Members& members) const;

  Consistency level_ = Consistency::kQuorum;
  boost::container::small_vector<Group, 2> groups_;
  Members replicas_;
};

template <typename Reply>
struct Poll {
  Members agreed;
  /// Of those that agreed, in their order, and then of any that did not.
  std::vector<Reply> replies;
  std::vector<Reply> refusals;
  bool is_met = false;
  /// Of a node that gave no reply; a stale epoch if any said so.
  std::optional<Error> error;

  bool is_stale() const { return !is_met && error && error->code == kStale; }
};

/// Asks `asked`, and `spares` too if one of those fails or is slow, until the quorum has agreed or cannot.
template <typename Reply, typename Request>
Async<Poll<Reply>> poll(Context& context, const View& view, const Quorum& quorum, wire::Kind kind,
                        const Request& request, const Members& asked, Members spares = {},
                        Duration timeout = kCallTimeout) {
  constexpr Duration kHedgeDelay = 30ms;
  // From nobody, it says that the spares are due.
  const Mailbox<std::pair<const Member*, Result<Reply>>> box(context.runtime);
  const auto ask = [&](const Members& members) {
    for (const Member* member : members) {
      context.messenger.send<Reply>(
          {view, *member, timeout}, kind, request,
          [box, member](Result<Reply> reply) { box.hand_over({member, std::move(reply)}); });
    }
  };
  ask(asked);
  std::optional<Runtime::TimerId> hedge;
  if (!spares.empty()) hedge = context.runtime.after(kHedgeDelay, [box] { box.hand_over({}); });

  Poll<Reply> outcome;
  outcome.replies.reserve(asked.size());
  Members hopes = asked;
  hopes.insert(hopes.end(), spares.begin(), spares.end());
  while (!(outcome.is_met = quorum.is_met_by(outcome.agreed)) && quorum.is_met_by(hopes) &&
         !outcome.is_stale() && outcome.refusals.empty()) {
    auto [member, reply] = co_await box.next();
    bool agrees = member != nullptr && reply.has_value();
    if constexpr (std::same_as<Reply, wire::Vote>) agrees = agrees && reply->agrees();
    if (agrees) {
      outcome.agreed.push_back(member);
      outcome.replies.push_back(*std::move(reply));
      continue;
    }
    erase_if(hopes, [failed = member](const Member* hope) { return hope == failed; });
    // A refusal ends the poll.
    if (member == nullptr || !reply) ask(std::exchange(spares, {}));
    if (!reply) {
      outcome.error = std::move(reply).error();
    } else if (member != nullptr) {
      outcome.refusals.push_back(*std::move(reply));
    }
  }
  if (hedge) context.runtime.cancel(*hedge);
  co_return outcome;
}

/// One phase of Paxos at an acceptor, which changes `state`. A ballot is promised only once, so no two
/// proposers ever win the same number.
wire::Vote vote_on(const wire::Ballot& ballot, wire::Acceptor& state);

}  // namespace sibila::cluster
