#include "cluster/view.h"

#include <algorithm>

namespace sibila::cluster {

ring::Site site_of(const Member& member) {
  return {member.data_centre(), member.rack(), {member.tokens().begin(), member.tokens().end()}};
}

void append_range(std::vector<model::TokenRange>& ranges, model::TokenRange range) {
  if (!ranges.empty() && ranges.back().last + 1 == range.first) {
    ranges.back().last = range.last;
  } else {
    ranges.push_back(range);
  }
}

Layout::Layout(const wire::State& state, const wire::Layout& layout) {
  std::vector<ring::Site> sites;
  for (const Member& member : state.members()) {
    if (!includes(layout.members(), member.id())) continue;
    members_.push_back(&member);
    sites.push_back(site_of(member));
  }
  placement_ = ring::Placement(std::move(sites));
  for (const wire::Replication& keyspace : layout.keyspaces()) {
    Rule rule;
    for (const wire::Factor& factor : keyspace.factors())
      rule.factors[factor.data_centre()] = factor.copies();
    for (const wire::HeldRange& range : keyspace.held())
      rule.held[range.last_token()].assign(range.replicas().begin(), range.replicas().end());
    keyspaces_[keyspace.keyspace()] = owners_.try_emplace(std::move(rule)).first;
  }
}

Members Layout::owners_of_range(const Rule& rule, ring::Token last) const {
  Members replicas;
  if (const auto held = rule.held.find(last); held != rule.held.end()) {
    for (const Bytes& id : held->second) replicas.push_back(*std::ranges::find(members_, id, &Member::id));
  } else {
    for (const std::size_t site : placement_.replicas(last, rule.factors)) replicas.push_back(members_[site]);
  }
  return replicas;
}

const ring::Factors& Layout::factors(std::string_view keyspace) const {
  static const ring::Factors none;
  const auto found = keyspaces_.find(keyspace);
  return found == keyspaces_.end() ? none : found->second->first.factors;
}

const Members& Layout::replicas(std::string_view keyspace, ring::Token token) const {
  static const Members none;
  const auto& ring = placement_.ring();
  const auto found = keyspaces_.find(keyspace);
  if (found == keyspaces_.end() || ring.empty()) return none;

  auto& [rule, owners] = *found->second;
  std::call_once(owners.once, [&] {
    for (const auto& [end, owner] : ring) owners.by_range.push_back(owners_of_range(rule, end));
  });
  const auto end = std::ranges::lower_bound(ring, token, {}, &std::pair<ring::Token, std::size_t>::first);
  return owners.by_range[end != ring.end() ? static_cast<std::size_t>(end - ring.begin()) : 0];
}

View::Ring::Ring(wire::State agreed)
    : state(std::move(agreed)),
      layout(state, state.layout()),
      target(state.has_target() ? std::optional(Layout(state, state.target())) : std::nullopt) {}

View::View(wire::State agreed, schema::SchemaPtr its_schema)
    : View(std::make_shared<const Ring>(std::move(agreed)), std::move(its_schema)) {}

ViewPtr View::copy_for_one_thread() const {
  const auto counted_apart = []<typename T>(const std::shared_ptr<T>& shared) {
    return std::shared_ptr<T>(std::make_shared<std::shared_ptr<T>>(shared), shared.get());
  };
  const std::shared_ptr<View> copy(new View(ring_, counted_apart(schema)));
  for (auto& [generation, table] : copy->tables_) table = counted_apart(table);
  return copy;
}

View::View(std::shared_ptr<const Ring> ring, schema::SchemaPtr its_schema)
    : ring_(std::move(ring)), schema(std::move(its_schema)) {
  for (const auto& [keyspace_name, keyspace] : schema->keyspaces) {
    if (keyspace->kind != schema::Keyspace::Kind::kUser) continue;
    for (const auto& [table_name, table] : keyspace->tables) tables_[table->generation] = table;
  }
}

const Member* View::find(BytesView id) const {
  const auto found = std::ranges::lower_bound(state.members(), id, {}, &Member::id);
  return found != state.members().end() && found->id() == id ? &*found : nullptr;
}

bool View::has_removed(BytesView id) const {
  const Member* member = find(id);
  return member != nullptr ? member->status() == Member::GONE : includes(state.removed(), id);
}

Members View::voters() const {
  Members voters = active();
  erase_if(voters, [](const Member* member) { return member->status() == Member::JOINING; });
  return voters;
}

Members View::active() const {
  Members active;
  for (const Member& member : state.members()) {
    if (member.status() != Member::GONE && member.status() != Member::LEFT) active.push_back(&member);
  }
  return active;
}

boost::container::static_vector<const Layout*, 2> View::for_writes() const {
  boost::container::static_vector<const Layout*, 2> layouts;
  layouts.push_back(&layout);
  if (target && state.step() != wire::ERASE) layouts.push_back(&*target);
  return layouts;
}

Members View::write_replicas(std::string_view keyspace, ring::Token token) const {
  Members all;
  for (const Layout* each : for_writes()) {
    for (const Member* member : each->replicas(keyspace, token)) {
      if (std::ranges::count(all, member) == 0) all.push_back(member);
    }
  }
  return all;
}

std::vector<model::TokenRange> View::ranges() const {
  std::vector<ring::Token> ends{ring::kMaxToken};
  for (const Layout* each : {&layout, target ? &*target : &layout}) {
    for (const auto& [token, site] : each->placement().ring()) ends.push_back(token);
  }
  std::ranges::sort(ends);
  std::vector<model::TokenRange> ranges;
  for (const ring::Token end : ends) {
    if (ranges.empty() || end > ranges.back().last)
      ranges.push_back({ranges.empty() ? ring::kMinToken : ranges.back().last + 1, end});
  }
  return ranges;
}

schema::TablePtr View::table(schema::Generation generation) const {
  const auto found = tables_.find(generation);
  return found == tables_.end() ? nullptr : found->second;
}

Result<schema::TablePtr> View::current(const schema::Table& table) const {
  if (const auto same = tables_.find(table.generation); same != tables_.end() && same->second->id == table.id)
    return same->second;
  schema::TablePtr found = schema->find_table(table.keyspace, table.name);
  if (!found || found->id != table.id) return invalid("table {} does not exist", table.name);
  return found;
}

}  // namespace sibila::cluster
