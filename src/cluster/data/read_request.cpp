#include "cluster/data/read_request.h"

#include "ann/point.h"
#include "cluster/data/narrowing.h"
#include "cluster/data/pushed_filter.h"
#include "cluster/messenger.h"
#include "model/soundness.h"

namespace sibila::cluster {

void describe_read(wire::Read& request, const model::Read& read, bool is_alone) {
  for (const model::Slice& slice : read.slices) {
    request.add_slice_ends(slice.start);
    request.add_slice_ends(slice.end);
  }
  request.set_reversed(read.reversed);
  for (const model::Predicate* test : tests_for_replicas(read, is_alone)) {
    wire::Predicate& sent = *request.add_filter();
    sent.set_column(test->column->id);
    sent.set_kind(static_cast<std::uint32_t>(test->kind));
    for (const Bytes& value : test->values) sent.add_values(value);
    if (!test->analysis.changes_text()) continue;
    sent.set_lowers(test->analysis.lowers);
    sent.set_normalizes(test->analysis.normalizes);
    sent.set_folds_to_ascii(test->analysis.folds_to_ascii);
  }
  if (read.index != nullptr) request.set_index(read.index->name);
  add_narrowing(request, read);
  request.set_static_only_rows(read.static_only_rows);
  request.set_shows_markers(read.shows_markers);
  request.set_now(read.now);
}

Result<> to_read(const wire::Read& request, const View& view, model::Read& read) {
  read = {.table = view.table(request.generation()),
          .partitions = model::TokenRange{request.first_token(), request.last_token()},
          .reversed = request.reversed(),
          .static_only_rows = request.static_only_rows(),
          .shows_markers = request.shows_markers(),
          .expected_rows = request.limit(),
          .now = request.now()};
  if (!read.table) return fail(kStale, "The table has been dropped or truncated");
  if (request.has_partition_key())
    read.partitions.emplace<model::PartitionKeys>().push_back(request.partition_key());
  for (int i = 0; i + 1 < request.slice_ends_size(); i += 2)
    read.slices.push_back({request.slice_ends(i), request.slice_ends(i + 1)});
  for (const wire::Predicate& test : request.filter()) {
    const schema::Column* column = read.table->find_column(test.column());
    if (column == nullptr) return invalid("A column of the query has been dropped");
    read.filter.push_back({column,
                           static_cast<model::Predicate::Kind>(test.kind()),
                           {test.values().begin(), test.values().end()},
                           {test.lowers(), test.normalizes(), test.folds_to_ascii()}});
    if (!model::is_sound(read.filter.back()))
      return fail(ErrorCode::kProtocol, "A filter does not fit its column");
  }
  for (const schema::Index& index : read.table->indexes) {
    const auto is_served = [&](const model::Predicate& test) { return model::serves(index, test); };
    if (index.name == request.index() && std::ranges::any_of(read.filter, is_served)) read.index = &index;
  }
  if (request.has_after_partition()) read.after = {request.after_partition()};
  if (request.has_after_clustering() && read.after) read.after->clustering_key = request.after_clustering();
  return {};
}

Result<model::Nearest> to_nearest(const wire::Read& request, const model::Read& read,
                                  std::size_t most_bytes) {
  const wire::Nearest& sent = request.nearest();
  const auto index = std::ranges::find(read.table->indexes, sent.index(), &schema::Index::name);
  if (index == read.table->indexes.end() || !index->similarity)
    return invalid("The index of the query has been dropped");
  if (sent.vector().size() != read.table->find_column(index->column)->type->dimension * sizeof(float) ||
      request.limit() == 0 || request.limit() > kMostNearestAsked || read.reversed || read.after)
    return fail(ErrorCode::kProtocol, "A search does not fit its index");
  TRY(ann::Point(*index->similarity).assign(sent.vector()));
  model::Nearest nearest{&*index, sent.vector(), request.limit(), most_bytes};
  for (int i = 0; i + 1 < sent.token_ends_size(); i += 2)
    nearest.tokens.push_back({sent.token_ends(i), sent.token_ends(i + 1)});
  return nearest;
}

}  // namespace sibila::cluster
