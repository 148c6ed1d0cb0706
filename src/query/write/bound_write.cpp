#include "query/write/bound_write.h"

namespace sibila::query {
namespace {

BytesView copy_to(Scratch& scratch, BytesView bytes) {
  return scratch.keep(bytes);
}

model::ClusteringView copy_to(Scratch& scratch, const model::ClusteringView& row) {
  return {scratch.keep(row.key), scratch.keep(row.originals)};
}

model::SliceView copy_to(Scratch& scratch, const model::SliceView& slice) {
  return {scratch.keep(slice.start), scratch.keep(slice.end)};
}

Change copy_to(Scratch& scratch, Change change) {
  if (change.part) change.part = scratch.keep(*change.part);
  if (change.value) change.value = scratch.keep(*change.value);
  return change;
}

template <typename T>
std::span<const T> copy_to(Scratch& scratch, std::span<const T> all) {
  return scratch.map(all, [&](const T& one) { return copy_to(scratch, one); });
}

template <typename T>
std::optional<std::span<const T>> copy_to(Scratch& scratch, std::optional<std::span<const T>> all) {
  return all ? std::optional(copy_to(scratch, *all)) : std::nullopt;
}

}  // namespace

BoundWrite keep_in(Scratch& scratch, const schema::TablePtr& table, BoundWrite&& write) {
  return {.table = table,
          .partition_keys = copy_to(scratch, write.partition_keys),
          .rows = copy_to(scratch, write.rows),
          .deleted_slices = copy_to(scratch, write.deleted_slices),
          .deletes_rows = write.deletes_rows,
          .marks_rows = write.marks_rows,
          .changes = copy_to(scratch, write.changes),
          .reads_first = write.reads_first,
          .sets_statics = write.sets_statics,
          .timestamp = write.timestamp,
          .ttl = write.ttl,
          .expectation = write.expectation,
          .tests = std::move(write.tests)};
}

}  // namespace sibila::query
