#pragma once

#include "cluster/quorum.h"

namespace sibila::cluster {

/// The cluster's state and schema, as a log of entries. Each is chosen by a round of Paxos among the voters
/// of the entry before it, so the voters may change in any way. A node that lags fetches a snapshot.
class Log {
 public:
  /// The next entry while a change makes it.
  struct Draft {
    const View& view;
    wire::State state;
    std::optional<schema::Schema> schema;
  };
  /// False if there is nothing to change. It is called again if another entry gets there first.
  using Change = std::function<Result<bool>(Draft&)>;

  explicit Log(Context& context);
  /// The stored state, or null if this node is no member.
  Result<ViewPtr> load(store::Snapshot& snapshot);

  /// Needs a majority. With `awaits_all`, also waits briefly for every member that is up to learn of it.
  Async<> propose(Change change, bool awaits_all);
  /// Takes the next entry without asking anybody, and at an epoch that no other can have reached.
  Async<> force(Change change);
  /// Starts a cluster of this node alone, with the schema and data that it has.
  Async<> found(Member self);

  Async<> install(wire::Entry entry);
  wire::Entry snapshot() const;
  Async<> catch_up(Address from, std::uint64_t epoch);

  /// Called with each new view once it is stored, in order. It may refuse one before that.
  std::function<void(ViewPtr)> on_view;
  std::function<Result<>(const wire::State&)> check;

 private:
  /// The entry that was chosen, or nothing if `change` changes nothing. kStale means "try again".
  Async<std::optional<wire::Entry>> decide(const View& view, const Change& change, std::uint64_t id);
  Result<std::optional<wire::Entry>> make_entry(const View& view, const Change& change, std::uint64_t id,
                                                std::uint64_t epoch);
  Async<wire::Vote> vote(wire::Ballot ballot, std::uint64_t epoch);
  Async<> announce(const View& view, const wire::Entry& entry, bool awaits_all);
  Async<wire::Nothing> learn(wire::Entry entry);
  Async<wire::Entry> give_snapshot();

  Context& context_;
  KeyedMutex turns_;
  wire::Acceptor acceptor_;
  std::int64_t highest_ballot_ = 0;
};

}  // namespace sibila::cluster
