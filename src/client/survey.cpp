#include "client/survey.h"

#include "base/text.h"

namespace sibila::client {
namespace {

void read_system_table(Connection& connection, const char* query, Deadline deadline, Completion<Rows> done) {
  if (!connection.is_ready()) return done(fail(ErrorCode::kConnection, "The connection was lost"));
  const StatementOptions how{.consistency = Consistency::kOne,
                             .serial_consistency = Consistency::kSerial,
                             .write_time = std::chrono::sys_time<std::chrono::microseconds>()};
  auto exchange = std::make_unique<session::Exchange>(Statement(query, how));
  const session::Exchange& sent = *exchange;
  connection.send(
      sent, deadline,
      [kept = std::move(exchange), answer = std::move(done)](Result<protocol::Reply> reply) mutable {
        answer(reply ? Result<Rows>(session::Access::make_rows(*std::move(reply))) : Failure(reply.error()));
      });
}

/// A node that is still joining may lack some of its columns, and is left out.
void add_members(std::vector<Member>& members, const Rows& rows) {
  for (const Row row : rows) {
    const Result<Uuid> host_id = row.get<Uuid>("host_id");
    const Result<std::string> data_centre = row.get<std::string>("data_center");
    if (!host_id || !data_centre) continue;
    Member member{host_id->to_string(), *data_centre};
    for (const char* column : {"peer", "rpc_address", "native_address"}) {
      const std::string address = row.get<std::string>(column).value_or("0.0.0.0");
      if (address != "0.0.0.0") member.endpoint.host = address;
    }
    member.endpoint.port = row.get<std::uint16_t>("native_port").value_or(0);
    for (const std::string& token :
         row.get<std::vector<std::string>>("tokens").value_or(std::vector<std::string>())) {
      if (const auto number = parse_integer<ring::Token>(token)) member.tokens.push_back(*number);
    }
    member.schema_version = row.get("schema_version").value_or(Value());
    members.push_back(std::move(member));
  }
}

void add_peers(const std::shared_ptr<Connection>& connection, bool with_ports, std::vector<Member> members,
               Deadline deadline, Completion<std::vector<Member>> done) {
  read_system_table(*connection, with_ports ? "SELECT * FROM system.peers_v2" : "SELECT * FROM system.peers",
                    deadline,
                    [=, found = std::move(members), answer = std::move(done)](Result<Rows> rows) mutable {
                      if (!rows && with_ports && rows.error().code == ErrorCode::kInvalid) {
                        return add_peers(connection, false, std::move(found), deadline, std::move(answer));
                      }
                      if (!rows) return answer(Failure(rows.error()));
                      add_members(found, *rows);
                      answer(std::move(found));
                    });
}

}  // namespace

void survey(const std::shared_ptr<Connection>& connection, Deadline deadline,
            Completion<std::vector<Member>> done) {
  read_system_table(
      *connection, "SELECT * FROM system.local", deadline,
      [=, answer = std::move(done)](Result<Rows> rows) mutable {
        if (!rows) return answer(Failure(rows.error()));
        std::vector<Member> members;
        add_members(members, *rows);
        if (members.size() != 1)
          return answer(fail(ErrorCode::kProtocol, "The server does not describe itself in system.local"));
        add_peers(connection, true, std::move(members), deadline, std::move(answer));
      });
}

}  // namespace sibila::client
