#pragma once

#include <memory>
#include <mutex>

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "base/result.h"
#include "messages.pb.h"
#include "model/read.h"
#include "ring/placement.h"
#include "schema/schema.h"

namespace sibila::cluster {

using wire::Member;
/// A request makes several, so a usual set of replicas is kept in place.
using Members = boost::container::small_vector<const Member*, 6>;

void erase_if(Members& members, std::predicate<const Member*> auto goes) {
  members.erase(std::remove_if(members.begin(), members.end(), goes), members.end());
}

/// Where the copies are, under one layout.
class Layout {
 public:
  Layout(const wire::State& state, const wire::Layout& layout);
  Layout(Layout&&) = default;

  /// Empty for a keyspace that it does not know.
  const ring::Factors& factors(std::string_view keyspace) const;
  const Members& replicas(std::string_view keyspace, ring::Token token) const;
  const Members& members() const { return members_; }
  const ring::Placement& placement() const { return placement_; }

 private:
  /// The replicas of each range of the ring, worked out when they are first wanted.
  struct Owners {
    std::once_flag once;
    std::vector<Members> by_range;
  };
  struct Rule {
    auto operator<=>(const Rule&) const = default;

    ring::Factors factors;
    /// By their last tokens, the held ranges' replicas.
    std::map<ring::Token, std::vector<Bytes>> held;
  };
  using OwnersByRule = std::map<Rule, Owners>;

  Members owners_of_range(const Rule& rule, ring::Token last) const;

  Members members_;
  ring::Placement placement_;
  /// Keyspaces with the same rule share an entry.
  OwnersByRule owners_;
  std::map<std::string, OwnersByRule::iterator, std::less<>> keyspaces_;
};

/// The cluster at one epoch. Immutable, so any thread may read it.
class View {
  struct Ring {
    explicit Ring(wire::State agreed);

    const wire::State state;
    const Layout layout;
    const std::optional<Layout> target;
  };
  const std::shared_ptr<const Ring> ring_;

 public:
  View(wire::State agreed, schema::SchemaPtr its_schema);
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// The same members, schema and tables, with counts of references that no other thread touches.
  std::shared_ptr<const View> copy_for_one_thread() const;

  std::uint64_t epoch() const { return state.epoch(); }
  /// Null if there is none.
  const Member* find(BytesView id) const;
  bool has_removed(BytesView id) const;
  /// Those whose majority changes the state.
  Members voters() const;
  /// All that are neither gone nor have left.
  Members active() const;

  const Layout& for_reads() const { return state.step() == wire::SWITCH ? *target : layout; }
  /// A write must meet its level under each.
  boost::container::static_vector<const Layout*, 2> for_writes() const;
  /// Under either layout, once each.
  Members write_replicas(std::string_view keyspace, ring::Token token) const;

  /// All tokens, cut wherever either layout may change replicas.
  std::vector<model::TokenRange> ranges() const;

  /// The table with that generation, or null if it is retired.
  schema::TablePtr table(schema::Generation generation) const;
  const std::map<schema::Generation, schema::TablePtr>& tables() const { return tables_; }
  /// The version of `table` at this epoch, which TRUNCATE or ALTER may have changed. Fails if it has been
  /// dropped.
  Result<schema::TablePtr> current(const schema::Table& table) const;

  const wire::State& state = ring_->state;
  const schema::SchemaPtr schema;
  const Layout& layout = ring_->layout;
  const std::optional<Layout>& target = ring_->target;

 private:
  View(std::shared_ptr<const Ring> ring, schema::SchemaPtr its_schema);

  std::map<schema::Generation, schema::TablePtr> tables_;
};

using ViewPtr = std::shared_ptr<const View>;

inline bool includes(const Members& members, BytesView id) {
  return std::ranges::any_of(members, [&](const Member* member) { return member->id() == id; });
}

inline bool includes(const google::protobuf::RepeatedPtrField<Bytes>& ids, BytesView id) {
  return std::ranges::find(ids, id) != ids.end();
}

/// Whether the round has lacked any member's part.
inline bool is_partial(const wire::Round& round) {
  return round.has_failed() || !round.absent().empty();
}

ring::Site site_of(const Member& member);

/// Adds a range that comes after the others, joined to the last if they touch.
void append_range(std::vector<model::TokenRange>& ranges, model::TokenRange range);

}  // namespace sibila::cluster
