#include "server/authenticator.h"

#include "base/log.h"
#include "net/endpoint.h"
#include "schema/role.h"
#include "types/value.h"

namespace sibila::server {
namespace {

constexpr std::size_t kMostLoginsWaiting = 128;

}  // namespace

Authenticator::Authenticator(const model::Backend& backend, std::size_t threads)
    : backend_(backend), hasher_(threads, kMostLoginsWaiting) {}

Result<Authenticator::Attempt> Authenticator::read_token(BytesView token, const Bytes& address) {
  // The first of its three parts, an identity to act as, is passed over, as Cassandra does.
  const std::size_t last = token.rfind('\0');
  const std::size_t first = token.find('\0');
  if (last == BytesView::npos || last + 1 == token.size())
    return fail(ErrorCode::kBadCredentials, "Password must not be null");
  if (last <= first + 1) return fail(ErrorCode::kBadCredentials, "Authentication ID must not be null");
  const std::string_view name = token.substr(first + 1, last - first - 1);
  if (name.contains('\0') || !types::validate(*types::native(types::TypeKind::kText), name))
    return fail(ErrorCode::kBadCredentials, "Credential format error: the name is not text in UTF-8");
  return Attempt{address, std::string(name), std::string(token.substr(last + 1))};
}

void Authenticator::log_in(net::EventLoop& loop, BytesView token, const Bytes& address,
                           Completion<query::Identity> done) {
  Result<Attempt> read = read_token(token, address);
  if (!read) return done(Failure(std::move(read).error()));
  const auto wait = throttle_.begin(address, read->name, std::chrono::steady_clock::now());
  if (!wait) return done(Failure(wait.error()));
  auto check = [this, &loop, attempt = *std::move(read),
                answer = std::move(done)](Result<> admitted) mutable {
    loop.post([verdict = judge(attempt, std::move(admitted)), tell = std::move(answer)]() mutable {
      tell(std::move(verdict));
    });
  };
  const auto timer = std::make_shared<net::Timer>(loop);
  timer->start(*wait, [this, timer, work = std::move(check)]() mutable { hasher_.submit(std::move(work)); });
}

Result<query::Identity> Authenticator::judge(const Attempt& attempt, Result<> admitted) {
  using enum LoginThrottle::Outcome;
  const schema::SchemaPtr schema = backend_.schema();
  const schema::Role* role = schema->find_role(attempt.name);
  const bool is_right = admitted && query::access::password_matches(
                                        attempt.password, role != nullptr ? role->password_hash : "");
  const LoginThrottle::Outcome outcome = is_right ? kRight : admitted ? kWrong : kNotTried;
  throttle_.end(attempt.address, attempt.name, outcome, std::chrono::steady_clock::now());
  TRY(std::move(admitted));
  if (!is_right || role == nullptr) {
    // Without the name, which may be a password in the wrong field.
    log::info("A login from {} has failed", net::format_address(attempt.address));
    return fail(ErrorCode::kBadCredentials, "Provided username {} and/or password are incorrect",
                attempt.name);
  }
  if (!role->can_login) return fail(ErrorCode::kBadCredentials, "{} is not permitted to log in", role->name);
  return query::Identity{query::Identity::Kind::kRole, role->name, role->generation};
}

}  // namespace sibila::server
