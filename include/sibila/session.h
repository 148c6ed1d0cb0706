#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sibila/consistency.h"
#include "sibila/result.h"
#include "sibila/rows.h"
#include "sibila/statement.h"
#include "sibila/value.h"

namespace sibila {
namespace session {
class Dispatcher;
}

/// Paths of PEM files.
struct TlsOptions {
  /// The authorities to trust. If empty, the system's.
  std::string ca_file;
  /// The client's certificate and private key, for mutual TLS.
  std::string certificate_file;
  std::string key_file;
  /// The name that every server's certificate must bear. If empty, the host that is dialled.
  std::string server_name;
};

struct Options {
  /// The keyspace of tables named without one. It must exist. It overrides the one in the target.
  std::string keyspace;
  Consistency consistency = Consistency::kLocalQuorum;
  Consistency serial_consistency = Consistency::kSerial;
  /// How many statements may be unanswered at once, besides one for each thread that is in execute(). Further
  /// ones wait their turn.
  std::size_t max_in_flight = 1024;

  // For a data folder.

  /// Whether a folder that is absent or empty gets a new database. If not, connecting to it fails.
  bool creates = true;
  /// Whether a write is on disk before it is acknowledged. If not, a power cut loses the last seconds.
  bool sync = true;
  /// Bytes for caches, write buffers and results under way. At least 64 MiB.
  std::size_t memory = std::size_t{1} << 30;

  // For a server.

  std::string username;
  std::string password;
  std::optional<TlsOptions> tls;
  /// Only this data centre's nodes get statements. If empty, that of the first node reached.
  std::string local_datacenter;
  /// If false, only the first node reached gets statements.
  bool discovers_nodes = true;
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  /// The wait for each page of a result, retries included.
  std::chrono::milliseconds timeout = std::chrono::seconds(12);
};

/// A database, in this process or across the network. Make one and share it: any thread may call it.
/// Destroying it waits for the statements in flight; do not destroy it from a callback.
///
/// While no server can be reached, statements fail with kConnection and the session keeps reconnecting.
class Session {
 public:
  /// Called exactly once, on any thread, perhaps before submit() returns. It must not block or throw. It may
  /// call submit() and submit_all(), which then never wait; the blocking calls fail there with kInvalid.
  using Callback = std::move_only_function<void(Result<Rows>)>;
  /// As Callback, with a result for each statement, in their order.
  using GroupCallback = std::move_only_function<void(std::vector<Result<Rows>>)>;

  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  /// Parses `cql` once, for many runs. Each Statement bound from it starts with `options`.
  Result<Prepared> prepare(std::string_view cql, StatementOptions options = {});

  /// Runs a statement and waits for it. After a change of schema, also waits for the nodes to agree on it.
  Result<Rows> execute(Statement statement);

  /// Runs independent statements side by side, and waits for them all. They share system calls, round
  /// trips and syncs, so this is far cheaper than a loop of execute(). One's failure stops no other.
  std::vector<Result<Rows>> execute_all(std::vector<Statement> statements);

  /// As execute() and execute_all(), but they wait only while Options::max_in_flight is reached.
  void submit(Statement statement, Callback done);
  void submit_all(std::vector<Statement> statements, GroupCallback done);

  /// Waits until no statement is in flight and every callback has returned.
  Result<> drain();

  /// The keyspace in use, which `USE` changes for the whole session. Empty if there is none.
  std::string keyspace() const;

 private:
  friend session::Access;
  explicit Session(std::unique_ptr<session::Dispatcher> dispatcher);

  std::unique_ptr<session::Dispatcher> dispatcher_;
};

/// Opens a session on a target:
///
///   :memory:                                  a database in this process, lost when the session ends
///   cql://HOST[:PORT][,HOST...][/KEYSPACE]    Sibila or Cassandra servers; the others are discovered
///   a file, or a name that ends in .zip       an Astra secure connect bundle
///   any other path                            a data folder, made if absent and opened in this process
Result<Session> connect(std::string_view target, const Options& options = {});

}  // namespace sibila
