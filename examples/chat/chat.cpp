// The chat of model.sql, on the tables of design.cql: messages in 10-day buckets, read newest first.
//   chat_example [TARGET]
#include "../support.h"

namespace {

using namespace std::chrono;
using sibila::Instant;

struct Message {
  sibila::Uuid id;
  Instant sent_at;
  std::string author;
  std::string body;
};

sibila::Date bucket_of(Instant when) {
  return floor<duration<int, std::ratio_multiply<std::ratio<10>, days::period>>>(when);
}

class Chat {
 public:
  explicit Chat(sibila::Session db) : db_(std::move(db)) {}

  void post(const std::string& room, const Message& message) {
    const auto& [id, sent_at, author, body] = message;
    const sibila::Date bucket = bucket_of(sent_at);
    or_exit(db_.execute(sibila::Statement::batch(
        sibila::BatchKind::kLogged,
        {insert_.bind(room, bucket, sent_at, id, author, body), list_bucket_.bind(room, bucket)})));
  }

  /// Up to `count` messages before `oldest`. Only buckets that have had a message are listed, so a silence of
  /// years costs nothing.
  std::vector<Message> page_before(const std::string& room, const Message& oldest, std::size_t count) {
    std::vector<Message> page;
    for (const sibila::Row listed : or_exit(db_.execute(buckets_.bind(room, bucket_of(oldest.sent_at))))) {
      const auto bucket = or_exit(listed.get<sibila::Date>("bucket"));
      const sibila::Rows rows =
          or_exit(db_.execute(messages_.bind(room, bucket, oldest.sent_at, oldest.id, count - page.size())));
      ++buckets_read;
      for (const sibila::Row row : rows) {
        page.push_back(or_exit(
            row.as(sibila::Field{"id", &Message::id}, sibila::Field{"sent_at", &Message::sent_at},
                   sibila::Field{"author", &Message::author}, sibila::Field{"body", &Message::body})));
      }
      if (page.size() == count) break;
    }
    return page;
  }

  int buckets_read = 0;

 private:
  sibila::Prepared prepare(const char* cql) { return or_exit(db_.prepare(cql)); }

  sibila::Session db_;
  sibila::Prepared insert_ = prepare(
      "INSERT INTO messages_by_room (room, bucket, sent_at, id, author, body) VALUES (?, ?, ?, ?, ?, ?)");
  sibila::Prepared list_bucket_ =
      prepare("INSERT INTO messages_by_room_buckets (room, bucket) VALUES (?, ?)");
  sibila::Prepared buckets_ =
      prepare("SELECT bucket FROM messages_by_room_buckets WHERE room = ? AND bucket <= ?");
  sibila::Prepared messages_ = prepare(
      "SELECT id, sent_at, author, body FROM messages_by_room WHERE room = ? AND bucket = ? "
      "AND (sent_at, id) < (?, ?) LIMIT ?");
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  Chat chat(open_design(argc > 1 ? argv[1] : ":memory:", "chat", DESIGN_FILE));
  const Instant start = sys_days(2023y / 3 / 1);
  const Instant later = sys_days(2026y / 3 / 1);
  chat.post("garden", {{{1}}, start, "north", "The tomatoes are in."});
  chat.post("garden", {{{2}}, start + 1h, "south", "Too early!"});
  chat.post("garden", {{{3}}, start + days(40), "north", "Frost. You were right."});
  chat.post("garden", {{{4}}, later, "south", "Three years on: tomatoes?"});
  chat.post("garden", {{{5}}, later + 5min, "north", "In May."});

  Message oldest{.sent_at = later + 24h};
  for (std::vector<Message> page; !(page = chat.page_before("garden", oldest, 3)).empty();
       oldest = page.back()) {
    for (const Message& message : page) std::cout << message.author << ": " << message.body << '\n';
    std::cout << "(buckets read: " << std::exchange(chat.buckets_read, 0) << ")\n";
  }
}
