#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::app {

/// What a subcommand does once its options have been read.
using Action = std::function<Result<>()>;

Action define_serve(CLI::App& command);
Action define_shell(CLI::App& command);
Action define_design(CLI::App& command);
Action define_bench(CLI::App& command);
Action define_check(CLI::App& command);
Action define_doctor(CLI::App& command);
Action define_cluster(CLI::App& command);
Action define_status(CLI::App& command);
Action define_repair(CLI::App& command);
Action define_decommission(CLI::App& command);
Action define_removenode(CLI::App& command);
Action define_finish_upgrade(CLI::App& command);
Action define_prune(CLI::App& command);
Action define_backup(CLI::App& command);
Action define_restore(CLI::App& command);
Action define_verify(CLI::App& command);
Action define_inspect(CLI::App& command);
Action define_copy(CLI::App& command);
Action define_import(CLI::App& command);
Action define_export(CLI::App& command);
Action define_arrow(CLI::App& command);
Action define_changes(CLI::App& command);

/// An option for a level that suits both reads and writes.
CLI::Option* add_consistency(CLI::App& command, const std::string& name, std::optional<Consistency>& level);

/// The TARGET argument, and the options for reaching it.
class Target {
 public:
  void define(CLI::App& command);
  /// As an option, for a command that may do without a database.
  CLI::Option* define_option(CLI::App& command, const std::string& name, const std::string& help);
  /// One of two. For the `side` FROM, its options are --from-username and so on.
  void define_side(CLI::App& command, const std::string& side);
  /// A check of the argument, for a command whose exit status 1 says something about the data.
  static std::string check_exists(const std::string& name);
  /// For a command that fills a database. The others refuse a folder that holds none.
  void allow_new_database() { options_.creates = true; }

  const std::string& name() const { return name_; }
  Options& options() { return options_; }
  std::chrono::milliseconds timeout() const;
  /// Takes the KEYSPACE out of cql://HOST/KEYSPACE, so that it need not exist. Empty if there is none.
  std::string take_keyspace();

  Result<Session> connect(std::size_t max_in_flight = Options().max_in_flight) const;

  /// With every statement going to the node that is named.
  Result<Session> connect_to_one_node() const;
  bool is_one_node() const { return !options_.discovers_nodes; }
  /// Likewise to another member, by its ADDRESS:PORT.
  Result<Session> connect_to_member(const std::string& endpoint) const;

 private:
  void define_options(CLI::App& command);

  std::string side_;
  std::string name_ = "cql://127.0.0.1:9042";
  Options options_{.creates = false};
  bool use_tls_ = false;
  TlsOptions tls_;
  double timeout_seconds_ = 12;
};

}  // namespace sibila::app
