#pragma once

#include "model/backend.h"
#include "net/event_loop.h"
#include "query/access/identity.h"
#include "query/access/password.h"
#include "server/login_throttle.h"

namespace sibila::server {

/// Checks names and passwords against the schema's roles, off the event loops. Safe to share between threads.
class Authenticator {
 public:
  /// Drivers choose by this name how to answer.
  static constexpr std::string_view kClassName = "org.apache.cassandra.auth.PasswordAuthenticator";

  /// `backend` must outlive it.
  Authenticator(const model::Backend& backend, std::size_t threads);

  /// `token` is SASL PLAIN. Call it on `loop`; `done` runs there.
  void log_in(net::EventLoop& loop, BytesView token, const Bytes& address, Completion<query::Identity> done);

 private:
  struct Attempt {
    Bytes address;
    std::string name;
    std::string password;
  };

  static Result<Attempt> read_token(BytesView token, const Bytes& address);
  Result<query::Identity> judge(const Attempt& attempt, Result<> admitted);

  const model::Backend& backend_;
  LoginThrottle throttle_;
  query::access::Hasher hasher_;
};

}  // namespace sibila::server
