#include <unistd.h>

#include "commands.h"

namespace sibila::app {

void Target::define(CLI::App& command) {
  command
      .add_option("TARGET", name_, "cql://HOST[:PORT][/KEYSPACE], a data folder, :memory: or an Astra bundle")
      ->capture_default_str();
  const std::string group = "Connection";
  command.add_option("-u,--username", options_.username)->envname("SIBILA_USERNAME")->group(group);
  command.add_option("-p,--password", options_.password, "Asked for on a terminal, if it is not given")
      ->envname("SIBILA_PASSWORD")
      ->group(group);
  command.add_option("--local-dc", options_.local_datacenter, "Default: that of the first node reached")
      ->group(group);
  command
      .add_flag_callback(
          "--one-node", [this] { options_.discovers_nodes = false; },
          "Send every statement to the node that is named")
      ->group(group);
  command.add_option("--timeout", timeout_seconds_, "Seconds to wait for a reply")
      ->check(CLI::Range(0.001, 86400.0))
      ->capture_default_str()
      ->group(group);
  command.add_flag("--tls", use_tls_, "Use TLS; the --tls-* options imply it")->group(group);
  command
      .add_option("--tls-ca", tls_.ca_file, "PEM file of the authorities to trust, in place of the system's")
      ->group(group);
  command.add_option("--tls-cert", tls_.certificate_file, "PEM file of the client's certificate")
      ->group(group);
  command.add_option("--tls-key", tls_.key_file, "PEM file of its key")->group(group);
  command.add_option("--tls-name", tls_.server_name, "The name in the servers' certificates")->group(group);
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
  options.timeout =
      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds_));
  if (use_tls_ || !(tls_.ca_file + tls_.certificate_file + tls_.key_file + tls_.server_name).empty())
    options.tls = tls_;
  if (!options.username.empty() && options.password.empty() && ::isatty(STDIN_FILENO) == 1) {
    if (const char* typed = ::getpass("Password: ")) options.password = typed;
  }
  return sibila::connect(name_, options);
}

}  // namespace sibila::app
