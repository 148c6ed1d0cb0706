#include <unistd.h>

#include "base/text.h"
#include "commands.h"
#include "ring/consistency.h"

namespace sibila::app {

CLI::Option* add_consistency(CLI::App& command, const std::string& name, std::optional<Consistency>& level) {
  const auto choose = [&level](const std::string& word) { level = ring::parse_consistency(word); };
  return command.add_option_function<std::string>(name, choose, "Default: LOCAL_QUORUM")
      ->check(
          CLI::IsMember({"ONE", "TWO", "THREE", "LOCAL_ONE", "LOCAL_QUORUM", "QUORUM", "EACH_QUORUM", "ALL"},
                        CLI::ignore_case)
              .description("LEVEL"));
}

void Target::define(CLI::App& command) {
  command
      .add_option("TARGET", name_, "cql://HOST[:PORT][/KEYSPACE], a data folder, :memory: or an Astra bundle")
      ->capture_default_str();
  define_options(command);
}

CLI::Option* Target::define_option(CLI::App& command, const std::string& name, const std::string& help) {
  CLI::Option* option = command.add_option(name, name_, help)->type_name("TARGET");
  define_options(command);
  return option;
}

void Target::define_side(CLI::App& command, const std::string& side) {
  side_ = side;
  command.add_option(side, name_, "cql://HOST[:PORT][/KEYSPACE], a data folder or an Astra bundle")
      ->required();
  define_options(command);
}

void Target::define_options(CLI::App& command) {
  const bool is_alone = side_.empty();
  const std::string group = is_alone ? "Connection" : "Connection to " + side_;
  const std::string dashes = is_alone ? "--" : "--" + to_lower(side_) + "-";
  const std::string variable = is_alone ? "SIBILA_" : "SIBILA_" + side_ + "_";
  const auto add = [&](const std::string& name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group(group);
  };
  add(is_alone ? "-u,--username" : dashes + "username", options_.username, "")
      ->envname(variable + "USERNAME");
  add(is_alone ? "-p,--password" : dashes + "password", options_.password,
      "Asked for on a terminal, if it is not given")
      ->envname(variable + "PASSWORD");
  add(dashes + "local-dc", options_.local_datacenter, "Default: that of the first node reached");
  command
      .add_flag_callback(
          dashes + "one-node", [this] { options_.discovers_nodes = false; },
          "Send every statement to the node that is named")
      ->group(group);
  add(dashes + "timeout", timeout_seconds_, "Seconds to wait for a reply")
      ->check(CLI::Range(0.001, 86400.0))
      ->capture_default_str();
  const std::string tls_help = "Use TLS; the " + dashes + "tls-* options imply it";
  command.add_flag(dashes + "tls", use_tls_, tls_help)->group(group);
  add(dashes + "tls-ca", tls_.ca_file, "PEM file of the authorities to trust, in place of the system's");
  add(dashes + "tls-cert", tls_.certificate_file, "PEM file of the client's certificate");
  add(dashes + "tls-key", tls_.key_file, "PEM file of its key");
  add(dashes + "tls-name", tls_.server_name, "The name in the servers' certificates");
}

std::string Target::check_exists(const std::string& name) {
  const bool is_there = name.contains("://") || name == ":memory:" || CLI::ExistingPath(name).empty();
  return is_there ? "" : name + " holds no database: there is no such folder. A server is cql://HOST";
}

std::chrono::milliseconds Target::timeout() const {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds_));
}

std::string Target::take_keyspace() {
  constexpr std::string_view kScheme = "cql://";
  const std::size_t slash = name_.find('/', kScheme.size());
  if (!name_.starts_with(kScheme) || slash == std::string::npos) return "";
  std::string keyspace = name_.substr(slash + 1);
  name_.resize(slash);
  return keyspace;
}

Result<Session> Target::connect_to_member(const std::string& endpoint) const {
  Target member = *this;
  member.name_ = "cql://" + endpoint;
  return member.connect_to_one_node();
}

Result<Session> Target::connect_to_one_node() const {
  Target one = *this;
  one.options_.discovers_nodes = false;
  return one.connect();
}

Result<Session> Target::connect(std::size_t max_in_flight) const {
  Options options = options_;
  options.max_in_flight = max_in_flight;
  options.timeout = timeout();
  if (use_tls_ || !(tls_.ca_file + tls_.certificate_file + tls_.key_file + tls_.server_name).empty())
    options.tls = tls_;
  if (!options.username.empty() && options.password.empty() && ::isatty(STDIN_FILENO) == 1) {
    const std::string prompt = side_.empty() ? "Password: " : "Password for " + side_ + ": ";
    if (const char* typed = ::getpass(prompt.c_str())) options.password = typed;
  }
  return sibila::connect(name_, options);
}

}  // namespace sibila::app
