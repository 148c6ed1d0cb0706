#pragma once

#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "model/backend.h"
#include "server/security.h"

namespace sibila::app {

/// The first superuser's password has no option, since a command line is there for all to see.
inline constexpr const char* kPasswordVariable = "SIBILA_SUPERUSER_PASSWORD";
inline constexpr const char* kFirstSuperuser = "admin";

/// From that file, unless its name is empty, and otherwise from the variable.
Result<std::optional<std::string>> first_password(const std::string& file);

/// The options of `sibila serve` for passwords and TLS, and the refusal of those that would leave a way in.
class SecurityOptions {
 public:
  void define(CLI::App& command);

  /// Reads the files. `address` is the numeric one that is listened on.
  Result<server::Security> load(const std::string& address);
  /// After load(), as are those below. For a node that is, or is to become, a member of a cluster.
  Result<> check_fit_for_cluster(const schema::Schema& schema = {}) const;

  /// Does nothing without a password, or if there is a superuser. Of nodes that try at once, one does it.
  Result<> make_first_superuser(model::Backend& backend) const;
  /// Whether clients should be served with these roles.
  Result<> check_roles(const schema::Schema& schema, bool is_member) const;

 private:
  struct PemFiles {
    std::string certificate;
    std::string key;
    std::string authorities;

    Result<net::TlsSettings> read() const;
  };

  bool wants_password_ = false;
  bool is_knowingly_open_ = false;
  bool follows_roles_ = false;
  std::string superuser_ = kFirstSuperuser;
  std::string password_file_;
  std::optional<std::string> password_;
  PemFiles client_tls_;
  PemFiles node_tls_;
};

}  // namespace sibila::app
