#include "security_options.h"

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/wait.h"
#include "node/links.h"
#include "query/access/change_roles.h"
#include "query/access/password.h"

namespace sibila::app {
namespace {

Result<std::string> only_line_of(const std::string& path) {
  const std::string bytes = TRY(read_file(path));
  const std::string text = TRY(to_utf8(bytes, path));
  // A wrong guess at a one-byte encoding would make a password that nobody knows.
  if (text.contains('\0') || (text != bytes && !detect_encoding(bytes).starts_with("UTF-")))
    return fail(ErrorCode::kConfiguration, "{} is not in UTF-8: save it so", path);
  const std::string_view line = trim(text);
  if (line.empty() || line.find_first_of("\r\n") != std::string_view::npos)
    return fail(ErrorCode::kConfiguration, "{} must have one line, the password", path);
  return std::string(line);
}

Result<net::TlsContextPtr> naming_option(std::string_view option, Result<net::TlsContextPtr> context) {
  if (!context) context.error().message = fmt::format("{}: {}", option, context.error().message);
  return context;
}

}  // namespace

void SecurityOptions::define(CLI::App& command) {
  command.option_defaults()->group("Security");
  CLI::Option* auth = command.add_flag(
      "--auth", wants_password_,
      fmt::format("Ask for passwords and check permissions. {} implies it", kPasswordVariable));
  command.add_option("--superuser", superuser_, "The name of the first superuser");
  CLI::Option* file = command.add_option(
      "--superuser-password-file", password_file_,
      fmt::format("Holds its password, in place of {}; implies --auth", kPasswordVariable));
  command
      .add_flag("--no-auth", is_knowingly_open_, "Let whoever reaches the port do anything, even from afar")
      ->excludes(auth, file);
  command.add_flag("--auth-if-roles", follows_roles_,
                   "As --auth for a database that has roles, and as --no-auth for one that has none");
  CLI::Option* tls =
      command.add_option("--tls-cert", client_tls_.certificate,
                         "PEM file of the certificate shown to clients, who must then use TLS");
  command.add_option("--tls-key", client_tls_.key, "PEM file of its key, if that is apart")->needs(tls);
  command
      .add_option("--tls-client-ca", client_tls_.authorities,
                  "PEM file of authorities; clients must show a certificate from one")
      ->needs(tls);
  CLI::Option* node = command.add_option(
      "--node-cert", node_tls_.certificate,
      fmt::format("PEM file of the certificate shown to other nodes, for the name {}", node::kNodeName));
  command.add_option("--node-key", node_tls_.key, "PEM file of its key, if that is apart")->needs(node);
  command
      .add_option("--node-ca", node_tls_.authorities,
                  "PEM file of the authorities of node certificates, if they are not self-signed")
      ->needs(node);
}

Result<net::TlsSettings> SecurityOptions::PemFiles::read() const {
  return net::TlsSettings{.authorities = authorities.empty() ? "" : TRY(read_file(authorities)),
                          .certificate = TRY(read_file(certificate)),
                          .private_key = TRY(read_file(key.empty() ? certificate : key))};
}

Result<std::optional<std::string>> first_password(const std::string& file) {
  if (!file.empty()) return TRY(only_line_of(file));
  const char* variable = std::getenv(kPasswordVariable);
  if (variable == nullptr) return std::nullopt;
  if (*variable == '\0') return fail(ErrorCode::kConfiguration, "{} is empty", kPasswordVariable);
  return variable;
}

Result<server::Security> SecurityOptions::load(const std::string& address) {
  if (!is_knowingly_open_) password_ = TRY(first_password(password_file_));
  wants_password_ = wants_password_ || password_;
  // Any other empty variable counts as unset. This one would leave the door open.
  constexpr const char* kFileVariable = "SIBILA_SUPERUSER_PASSWORD_FILE";
  if (!wants_password_ && !is_knowingly_open_ && std::getenv(kFileVariable) != nullptr)
    return fail(ErrorCode::kConfiguration, "{} is empty. Name a file, or unset it", kFileVariable);
  if (!net::is_loopback(address) && !wants_password_ && client_tls_.authorities.empty() &&
      !is_knowingly_open_ && !follows_roles_) {
    return fail(ErrorCode::kConfiguration,
                "Whoever reaches {} could do anything. Set {} to ask for passwords, or give --no-auth",
                address, kPasswordVariable);
  }
  server::Security security{.logins = server::Logins::kOnceThereAreRoles};
  if (wants_password_) security.logins = server::Logins::kAlways;
  if (is_knowingly_open_) security.logins = server::Logins::kNever;
  if (!client_tls_.certificate.empty()) {
    const net::TlsSettings settings = TRY(client_tls_.read());
    if (!client_tls_.authorities.empty() && settings.authorities.empty())
      return fail(ErrorCode::kConfiguration, "--tls-client-ca: {} is empty", client_tls_.authorities);
    security.client_tls = TRY(naming_option("--tls-cert", net::make_server_tls_context(settings)));
  }
  if (!node_tls_.certificate.empty()) {
    security.node_tls =
        TRY(naming_option("--node-cert", net::make_peer_tls_context(TRY(node_tls_.read()), node::kNodeName)));
  }
  return security;
}

Result<> SecurityOptions::check_fit_for_cluster(const schema::Schema& schema) const {
  const bool has_passwords = wants_password_ || (!is_knowingly_open_ && !schema.roles.empty());
  if (!node_tls_.certificate.empty() || (!has_passwords && client_tls_.certificate.empty())) return {};
  return fail(
      ErrorCode::kConfiguration,
      "With {}, nodes must prove to each other that they belong. Give each --node-cert node.pem, from: "
      "openssl req -x509 -newkey rsa:3072 -nodes -days 3650 -subj /CN=node -addext "
      "subjectAltName=DNS:{} -keyout node.pem -out node.pem",
      has_passwords ? "passwords" : "TLS", node::kNodeName);
}

Result<> SecurityOptions::make_first_superuser(model::Backend& backend) const {
  if (!password_ || query::access::has_superuser(*backend.schema())) return {};
  const std::string hash = TRY(query::access::hash_password(*password_));
  return wait_for([&](Completion<> done) {
    backend.change_schema(
        [&](const schema::Schema& schema) {
          return query::access::with_first_superuser(schema, superuser_, hash);
        },
        std::move(done));
  });
}

Result<> SecurityOptions::check_roles(const schema::Schema& schema, bool is_member) const {
  if (!wants_password_ && !is_knowingly_open_ && !follows_roles_ && !schema.roles.empty()) {
    return fail(ErrorCode::kConfiguration,
                "This database has roles. Give --auth to enforce them, or --no-auth to let anybody in");
  }
  if (!wants_password_ || query::access::has_superuser(schema)) return {};
  const Failure lack =
      fail(ErrorCode::kConfiguration, "There is no superuser yet. Set {}, or give --superuser-password-file",
           kPasswordVariable);
  if (!is_member) return lack;
  // Another node may be about to make one.
  log::warning("{}, on any one node", lack.error().message);
  return {};
}

}  // namespace sibila::app
