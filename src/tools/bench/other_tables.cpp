// Four tables that are no time series of numbers, as applications commonly have them.
#include <algorithm>
#include <map>
#include <set>

#include "tools/bench/content.h"
#include "tools/bench/table_model.h"

namespace sibila::tools {
namespace {

/// Random bits for one of a write's values.
std::uint64_t bits_of(std::uint64_t write, std::uint64_t value) {
  return scatter(scatter(write) + value);
}

/// The id of a user, a channel or the like: 63 bits in no order.
std::int64_t id_of(std::uint64_t number) {
  return static_cast<std::int64_t>(scatter(number) >> 1);
}

Instant instant_of(std::uint64_t write) {
  return std::chrono::floor<std::chrono::milliseconds>(time_of_write(write));
}

template <typename T>
bool cell_is(Row row, std::size_t position, const T& expected) {
  const Result<T> cell = row.get<T>(position);
  return cell && *cell == expected;
}

/// Each partition is written once, and from then on any of them.
std::uint64_t each_then_any(std::uint64_t write, std::uint64_t partitions) {
  return write < partitions ? write : scatter(write) % partitions;
}

Statement bind_id(const Prepared& cql, std::uint64_t partition, std::uint64_t /*write*/) {
  return cql.bind(id_of(partition));
}

namespace chat {

constexpr std::size_t kPageOfMessages = 50;
constexpr std::uint64_t kAuthors = 100'000;

/// A few channels have most of the messages.
std::uint64_t channel_of(std::uint64_t write, std::uint64_t channels) {
  return skewed_choice(scatter(write), channels);
}

/// Milliseconds, then 22 bits that tell the senders apart.
std::int64_t message_id(std::uint64_t write) {
  return instant_of(write).time_since_epoch().count() << 22 |
         static_cast<std::int64_t>(bits_of(write, 0) % 32 << 12);
}

std::int64_t author(std::uint64_t write) {
  return id_of(skewed_choice(bits_of(write, 1), kAuthors));
}

/// From 10 to 509 bytes, and mostly short.
std::string body(std::uint64_t write) {
  return std::string(prose(bits_of(write, 2), 10 + skewed_choice(bits_of(write, 3), 500)));
}

Statement bind_write(const Prepared& cql, std::uint64_t channel, std::uint64_t write) {
  return cql.bind(id_of(channel), message_id(write), author(write), body(write));
}

Statement bind_read(const Prepared& cql, std::uint64_t channel, std::uint64_t write) {
  return cql.bind(id_of(channel), message_id(write));
}

bool is_right(const Rows& reply, std::uint64_t newest, PartitionHistory history) {
  const PartitionHistory so_far(history.begin(), std::ranges::upper_bound(history, newest));
  if (reply.size() != std::min(so_far.size(), kPageOfMessages)) return false;
  for (std::size_t age = 0; age < reply.size(); ++age) {
    const std::uint64_t write = so_far[so_far.size() - 1 - age];
    const Row row = reply[age];
    if (!cell_is(row, 0, message_id(write)) || !cell_is(row, 1, author(write)) ||
        !cell_is(row, 2, body(write)))
      return false;
  }
  return true;
}

}  // namespace chat

namespace profiles {

std::string email(std::uint64_t write) {
  return fmt::format("{}{}@example.com", any_word(bits_of(write, 0)), bits_of(write, 1) % 10'000);
}

std::string about(std::uint64_t write) {
  return std::string(prose(bits_of(write, 2), 800 + bits_of(write, 3) % 320));
}

Statement bind_write(const Prepared& cql, std::uint64_t user, std::uint64_t write) {
  return cql.bind(email(write), instant_of(write), about(write), id_of(user));
}

bool is_right(const Rows& reply, std::uint64_t /*write*/, PartitionHistory history) {
  const std::uint64_t last = history.back();
  return reply.size() == 1 && cell_is(reply[0], 0, email(last)) && cell_is(reply[0], 1, instant_of(last)) &&
         cell_is(reply[0], 2, about(last));
}

}  // namespace profiles

namespace carts {

using Tags = std::set<std::string>;
using Quantities = std::map<std::string, std::int32_t>;
using Viewed = std::vector<std::int64_t>;

constexpr std::uint64_t kProducts = 50'000;

Tags tags(std::uint64_t write) {
  return {std::string(any_word(bits_of(write, 0))), std::string(any_word(bits_of(write, 1)))};
}

Quantities quantities(std::uint64_t write) {
  Quantities added;
  for (std::uint64_t value = 2; value < 5; ++value) {
    const std::uint64_t bits = bits_of(write, value);
    const std::uint64_t code = scatter(skewed_choice(bits, kProducts)) % 100'000'000;
    added[fmt::format("SKU-{:08}", code)] = static_cast<std::int32_t>(1 + bits % 5);
  }
  return added;
}

Viewed viewed(std::uint64_t write) {
  Viewed products;
  for (std::uint64_t value = 5; value < 10; ++value)
    products.push_back(id_of(skewed_choice(bits_of(write, value), kProducts)));
  return products;
}

Statement bind_write(const Prepared& cql, std::uint64_t cart, std::uint64_t write) {
  return cql.bind(tags(write), quantities(write), viewed(write), id_of(cart));
}

bool is_right(const Rows& reply, std::uint64_t /*write*/, PartitionHistory history) {
  Tags all_tags;
  Quantities latest;
  for (const std::uint64_t write : history) {
    all_tags.merge(tags(write));
    for (const auto& [product, quantity] : quantities(write)) latest[product] = quantity;
  }
  return reply.size() == 1 && cell_is(reply[0], 0, all_tags) && cell_is(reply[0], 1, latest) &&
         cell_is(reply[0], 2, viewed(history.back()));
}

}  // namespace carts

namespace blobs {

std::uint64_t own_partition(std::uint64_t write, std::uint64_t /*partitions*/) {
  return write;
}

Blob content(std::uint64_t write) {
  return {noise(write, 100'000)};
}

Statement bind_write(const Prepared& cql, std::uint64_t file, std::uint64_t write) {
  return cql.bind(id_of(file), content(write));
}

bool is_right(const Rows& reply, std::uint64_t write, PartitionHistory /*history*/) {
  return reply.size() == 1 && cell_is(reply[0], 0, content(write));
}

}  // namespace blobs

}  // namespace

const TableModel kChatModel{
    .name = "messages",
    .definition =
        "(channel bigint, id bigint, author bigint, body text, PRIMARY KEY (channel, id)) "
        "WITH CLUSTERING ORDER BY (id DESC) AND",
    .write_cql = "INSERT INTO {} (channel, id, author, body) VALUES (?, ?, ?, ?)",
    .read_cql = "SELECT id, author, body FROM {} WHERE channel = ? AND id <= ? LIMIT 50",
    .partition_of = chat::channel_of,
    .bind_write = chat::bind_write,
    .bind_read = chat::bind_read,
    .is_right = chat::is_right,
};

const TableModel kProfilesModel{
    .name = "profiles",
    .definition = "(id bigint PRIMARY KEY, email text, changed timestamp, about text) WITH",
    .write_cql = "UPDATE {} SET email = ?, changed = ?, about = ? WHERE id = ?",
    .read_cql = "SELECT email, changed, about FROM {} WHERE id = ?",
    .partition_of = each_then_any,
    .bind_write = profiles::bind_write,
    .bind_read = bind_id,
    .is_right = profiles::is_right,
};

const TableModel kCartsModel{
    .name = "carts",
    .definition =
        "(id bigint PRIMARY KEY, tags set<text>, quantities map<text, int>, viewed list<bigint>) WITH",
    .write_cql = "UPDATE {} SET tags = tags + ?, quantities = quantities + ?, viewed = ? WHERE id = ?",
    .read_cql = "SELECT tags, quantities, viewed FROM {} WHERE id = ?",
    .partition_of = each_then_any,
    .bind_write = carts::bind_write,
    .bind_read = bind_id,
    .is_right = carts::is_right,
};

const TableModel kBlobsModel{
    .name = "blobs",
    .definition = "(id bigint PRIMARY KEY, content blob) WITH",
    .write_cql = "INSERT INTO {} (id, content) VALUES (?, ?)",
    .read_cql = "SELECT content FROM {} WHERE id = ?",
    .partition_of = blobs::own_partition,
    .bind_write = blobs::bind_write,
    .bind_read = bind_id,
    .is_right = blobs::is_right,
};

}  // namespace sibila::tools
