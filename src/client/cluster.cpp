#include "client/cluster.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"

namespace sibila::client {
namespace {

constexpr std::chrono::milliseconds kFirstRedial{50};
constexpr int kMaxRedialDoublings = 5;
constexpr std::chrono::milliseconds kSurveyDelay{200};

}  // namespace

void Cluster::start(Completion<> done) {
  on_started_ = std::move(done);
  try_contact(0);
}

void Cluster::stop() {
  survey_timer_.cancel();
  ring_.clear();
  while (!hosts_.empty()) forget(hosts_.begin());
}

void Cluster::try_contact(std::size_t index) {
  hosts_.clear();
  contact_ = index;
  if (index == route_.contacts.size() || last_error_.code != ErrorCode::kConnection) {
    return std::exchange(on_started_, nullptr)(Failure(last_error_));
  }
  dial(hosts_.emplace_back(loop_, route_.contacts[index]));
}

void Cluster::return_to_contacts() {
  for (const Address& contact : route_.contacts) {
    if (std::ranges::count(hosts_, contact, &Host::address) == 0) dial(hosts_.emplace_back(loop_, contact));
  }
}

void Cluster::dial(Host& host) {
  host.connection =
      Connection::open(loop_, route_, host.address,
                       {.on_ready =
                            [this, &host] {
                              const bool was_away = std::exchange(host.failures, 0) > 0;
                              if (host.id.empty() || was_away) survey_through(host);
                              if (on_started_ && !host.id.empty()) std::exchange(on_started_, nullptr)({});
                            },
                        .on_lost = [this, &host](const Error& reason) { on_lost(host, reason); },
                        .on_cluster_change = [this] { plan_survey(); }});
}

void Cluster::on_lost(Host& host, const Error& reason) {
  if (!host.connection) return;
  host.connection.reset();
  last_error_ = reason;
  if (on_started_ && host.id.empty()) return try_contact(contact_ + 1);
  host.redial.start(kFirstRedial * (1 << std::min(host.failures++, kMaxRedialDoublings)),
                    [this, &host] { dial(host); });
  if (on_started_) {
    if (std::ranges::all_of(hosts_, [](const Host& one) { return one.failures > 0; }))
      std::exchange(on_started_, nullptr)(Failure(reason));
    return;
  }
  if (!route_.discovers_nodes) return;
  if (std::ranges::none_of(hosts_, &Host::is_up)) return return_to_contacts();
  // The news of its move may have come while it still seemed to be up.
  if (host.failures == 1) plan_survey();
}

void Cluster::survey_through(Host& host) {
  const std::shared_ptr<Connection> connection = host.connection;
  survey(connection, std::chrono::steady_clock::now() + route_.connect.timeout,
         [this, weak = std::weak_ptr(connection)](Result<std::vector<Member>> members) {
           const auto asked = std::ranges::find(hosts_, weak.lock(), &Host::connection);
           if (asked == hosts_.end() || !asked->is_up()) return;
           const Result<> adopted = members ? adopt(*asked, *members) : Failure(members.error());
           if (!members && !on_started_) plan_survey();
           if (!on_started_) return;
           if (!adopted || std::ranges::any_of(hosts_, &Host::is_up))
             std::exchange(on_started_, nullptr)(adopted);
         });
}

void Cluster::plan_survey() {
  survey_timer_.start(kSurveyDelay, [this] {
    if (const auto host = std::ranges::find_if(hosts_, &Host::is_up); host != hosts_.end())
      survey_through(*host);
  });
}

Result<> Cluster::adopt(Host& asked, std::span<const Member> members) {
  std::string& local = route_.local_data_centre;
  if (local.empty()) local = members.front().data_centre;
  if (std::ranges::count(members, local, &Member::data_centre) == 0) {
    std::set<std::string> known;
    for (const Member& member : members) known.insert(member.data_centre);
    return fail(ErrorCode::kConfiguration, "The cluster has no data centre named {}; it has {}", local,
                join(std::vector(known.begin(), known.end())));
  }
  // Another node may be at this address by now.
  asked.id = members.front().host_id;
  asked.has_named_itself = true;
  ring_.clear();
  std::set<const Host*> kept;
  for (const Member& member : members) {
    if (route_.discovers_nodes ? member.data_centre != local : member.host_id != asked.id) continue;
    Host& host = host_for(member, asked);
    kept.insert(&host);
    for (const ring::Token token : member.tokens) ring_[token] = &host;
  }
  for (auto host = hosts_.begin(); host != hosts_.end();) {
    const auto current = host++;
    if (!kept.contains(&*current)) forget(current);
  }
  return {};
}

Cluster::Host& Cluster::host_for(const Member& member, const Host& asked) {
  const net::Endpoint& reached = asked.address.endpoint;
  const net::Endpoint listed{member.endpoint.host,
                             member.endpoint.port != 0 ? member.endpoint.port : reached.port};
  const Address address = route_.through_proxy ? Address{reached, member.host_id} : Address{listed};
  // One that has answered there keeps the address that it was dialled at, which may be a tunnel or a mapped
  // port.
  auto host = std::ranges::find_if(hosts_, [&](const Host& one) {
    return one.id == member.host_id && one.has_named_itself && one.is_up();
  });
  if (host == hosts_.end()) {
    host = std::ranges::find_if(
        hosts_, [&](const Host& one) { return one.id == member.host_id && one.address == address; });
  }
  if (host != hosts_.end()) return *host;
  Host& added = hosts_.emplace_back(loop_, address);
  added.id = member.host_id;
  dial(added);
  return added;
}

void Cluster::forget(std::list<Host>::iterator host) {
  if (const auto connection = std::exchange(host->connection, nullptr)) {
    connection->close({ErrorCode::kConnection, "the node is no longer in use"});
  }
  hosts_.erase(host);
}

std::shared_ptr<Connection> Cluster::choose(std::optional<ring::Token> token,
                                            std::span<const std::shared_ptr<Connection>> tried) {
  const auto usable = [&](const Host& host) {
    return host.is_up() && !host.id.empty() && std::ranges::count(tried, host.connection) == 0;
  };
  if (token) {
    auto place = ring_.lower_bound(*token);
    for (std::size_t left = ring_.size(); left > 0; --left, ++place) {
      if (place == ring_.end()) place = ring_.begin();
      if (usable(*place->second)) return place->second->connection;
    }
  }
  for (std::size_t left = hosts_.size(); left > 0; --left) {
    const Host& host = *std::next(hosts_.begin(), static_cast<std::ptrdiff_t>(turn_++ % hosts_.size()));
    if (usable(host)) return host.connection;
  }
  return nullptr;
}

bool Cluster::agree_on_schema(std::span<const Member> members) const {
  return std::ranges::all_of(members, [&](const Member& member) {
    const auto host = std::ranges::find(hosts_, member.host_id, &Host::id);
    return host == hosts_.end() || !host->is_up() || member.schema_version == members.front().schema_version;
  });
}

}  // namespace sibila::client
