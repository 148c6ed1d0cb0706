#include "base/text.h"
#include "cluster/changes/position.h"
#include "node/system/change_event.h"
#include "node/system/tables.h"
#include "types/key_codec.h"

namespace sibila::node {
namespace {

/// The position is the clustering column, and its texts ascend. So `position > ?` and a driver's paging both
/// go on from where a row left off.
Result<std::string> start_of(const model::Read& read) {
  const Failure refusal = invalid("Changes are read forwards, from the oldest or with position > ?");
  if (read.reversed || read.slices.size() != 1 || read.slices.front().end != model::Slice().end)
    return refusal;
  const bool is_paging = read.after && read.after->clustering_key;
  ByteReader key(is_paging ? *read.after->clustering_key : read.slices.front().start);
  std::string position;
  if (key.at_end()) return position;
  types::take_key(key, *types::native(types::TypeKind::kText), false, position);
  if (!key.ok() || key.at_end() != is_paging) return refusal;
  return position;
}

/// Gives a sink one page of the stream after another, until it is full or has caught up.
class ChangeFeed final : public std::enable_shared_from_this<ChangeFeed>, model::RowSink {
 public:
  ChangeFeed(Router& router, cluster::ChangeRequest request, const model::Read& read, model::RowSink& sink,
             Completion<> done)
      : router_(router), request_(std::move(request)), read_(read), sink_(sink), done_(std::move(done)) {}

  void ask() {
    constexpr std::size_t kMostEventsAtOnce = 1024;
    constexpr std::size_t kFewestEventsAtOnce = 16;
    request_.most_events = std::clamp(read_.expected_rows - std::min(read_.expected_rows, rows_given_),
                                      kFewestEventsAtOnce, kMostEventsAtOnce);
    auto on_page = [self = shared_from_this()](const Result<cluster::ChangePage>& page) {
      Result<> given = page ? self->give(*page) : Failure(page.error());
      if (!given || page->has_caught_up || self->is_full_) return self->done_(std::move(given));
      self->request_.position = page->position;
      self->ask();
    };
    if (router_.is_alone()) return cluster::read_own_changes(router_.replica(), request_, std::move(on_page));
    router_.cluster().read_changes(request_, std::move(on_page));
  }

 private:
  Result<> give(const cluster::ChangePage& page) {
    ComputedRows rows;
    for (const cluster::ChangeEvent& event : page.events) {
      ComputedRow& row = rows.emplace_back(TRY(describe_change(*page.table, event.change)));
      row["position"] = event.position;
      if (event.is_repair) row["repaired"] = "\1";
    }
    if (page.has_caught_up) {
      ComputedRow& last = rows.emplace_back(ComputedRow{{"kind", "caught_up"}, {"position", page.position}});
      if (!page.unreachable.empty()) last["unreachable"] = join(page.unreachable, ", ");
    }
    for (ComputedRow& row : rows) {
      row["keyspace_name"] = request_.keyspace;
      row["table_name"] = request_.table;
    }
    serve_rows(read_, rows, *this);
    return {};
  }

  Next accept(const model::RowView& row) override {
    ++rows_given_;
    const Next next = sink_.accept(row);
    is_full_ = next != Next::kRow;
    return next;
  }

  Router& router_;
  cluster::ChangeRequest request_;
  const model::Read& read_;
  model::RowSink& sink_;
  Completion<> done_;
  std::size_t rows_given_ = 0;
  bool is_full_ = false;
};

/// Nothing if the read has no rows: it names no table, or its last page ended with the stream.
Result<std::optional<cluster::ChangeRequest>> change_request_of(const model::Read& read,
                                                                const schema::Schema& schema) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || keys->empty() || (read.after && !read.after->clustering_key)) return std::nullopt;
  if (keys->size() > 1) return invalid("Changes are read for one table at a time");
  const std::vector<BytesView> name = ring::split_partition_key(keys->front(), 2).value();
  const cluster::ChangeRequest request{.keyspace = std::string(name[0]),
                                       .table = std::string(name[1]),
                                       .position = TRY(start_of(read)),
                                       .consistency = read.consistency};
  const schema::TablePtr table = schema.find_table(request.keyspace, request.table);
  if (read.after && table && TRY(cluster::ChangePosition::parse(request.position, *table)).has_caught_up)
    return std::nullopt;
  return request;
}

void read_changes(SystemState& state, const model::Read& read, model::RowSink& sink, Completion<> done) {
  Result<std::optional<cluster::ChangeRequest>> request = change_request_of(read, *state.router.schema());
  if (!request) return done(Failure(std::move(request).error()));
  if (!*request) return done({});
  std::make_shared<ChangeFeed>(state.router, **std::move(request), read, sink, std::move(done))->ask();
}

}  // namespace

/// The right that it takes is the one to SELECT from the table whose changes are read. See query/access.
std::vector<VirtualTable> change_tables() {
  return {{.keyspace = "system",
           .name = "changes",
           .definition = R"(
             (keyspace_name text, table_name text, position text, id uuid, kind text, generation bigint,
              key text, range text, cells text, write_time bigint, ttl int, expires_at bigint, repaired boolean,
              unreachable text, PRIMARY KEY ((keyspace_name, table_name), position))
             WITH comment = 'the changes of each table that has cdc = true')",
           .audience = Audience::kEveryone,
           .stream = read_changes}};
}

}  // namespace sibila::node
