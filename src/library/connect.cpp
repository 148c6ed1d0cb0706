#include "library/connect.h"

#include <algorithm>

#include "base/text.h"
#include "client/remote.h"
#include "disk/folder.h"
#include "node/embedded.h"
#include "session/dispatcher.h"

namespace sibila {
namespace {

Result<Session> start_session(std::unique_ptr<session::Transport> transport, const Options& options,
                              const std::string& keyspace) {
  Session session =
      session::Access::make_session(std::make_unique<session::Dispatcher>(std::move(transport), options));
  if (!keyspace.empty()) TRY(session.execute("USE " + quote(keyspace, '"')));
  return session;
}

bool looks_like_host(std::string_view target) {
  if (target.contains('/') || target == ":memory:") return false;
  return target == "localhost" || target.contains(':') || std::ranges::count(target, '.') >= 2;
}

Result<Session> connect_remote(const client::Route& route, const Options& options) {
  return start_session(TRY(client::remote_transport(route)), options,
                       options.keyspace.empty() ? route.keyspace : options.keyspace);
}

}  // namespace

Result<Session> library::connect(std::shared_ptr<node::Node> node, const Options& options) {
  return start_session(node::embedded_transport(std::move(node)), options, options.keyspace);
}

Result<Session> connect(std::string_view target, const Options& options) {
  if (options.max_in_flight == 0) return fail(ErrorCode::kConfiguration, "max_in_flight must be at least 1");
  if (target.starts_with(client::kUrlScheme))
    return connect_remote(TRY(client::route_from_url(target, options)), options);
  if (target.empty() || target.contains("://")) {
    return fail(ErrorCode::kConfiguration,
                "'{}' is no target: give cql://HOST, a data folder, a bundle or :memory:", target);
  }
  std::error_code unreadable;
  if (target.ends_with(".zip") || std::filesystem::is_regular_file(target, unreadable)) {
    return connect_remote(TRY(client::route_from_bundle(std::string(target), options)), options);
  }
  if (looks_like_host(target) && !std::filesystem::exists(target, unreadable)) {
    return fail(ErrorCode::kConfiguration, "Write cql://{0} for a server, or ./{0} for a new data folder",
                target);
  }
  node::Settings settings{.sync = options.sync ? replica::SyncMode::kAlways : replica::SyncMode::kPeriodic,
                          .memory = options.memory};
  if (target != ":memory:") {
    if (!options.creates) TRY(disk::Folder::check_holds_database(target));
    settings.data_folder = target;
  }
  return library::connect(TRY(node::Node::open(std::move(settings))), options);
}

}  // namespace sibila
