#pragma once

#include "cluster/view.h"
#include "model/read.h"

/// How a read's projection reaches the replicas.
///
/// The coordinator takes a row as it is when all replicas give the same bytes for it, and otherwise merges
/// their whole states. A projection must not change that outcome, so:
///
/// 1. Replicas that agree must prove that the merged row lives. Say that one has x live and y deleted, and
///    another y live and x deleted. The merged row is dead, yet without x and y their rows look alike. So a
///    replica gives every simple cell, and of a collection with no wanted element its first live one, as a
///    witness. A cell that is live on all replicas is live in the merge; and if they give no cell at all,
///    each has a live row marker, of which the newest survives.
/// 2. Replicas with the same state must give the same bytes, or a serial read would repair and retry for
/// ever.
///    A backend may give more than it was asked, so the replica cuts each row down to exactly the above.
///
/// This asks one thing more of the replica's scan than model::Projection does: where it leaves out elements
/// and none that is wanted is live, it gives the collection's first live element.
namespace sibila::cluster {

/// Names in `request` the collections that `read` does not want whole.
void add_narrowing(wire::Read& request, const model::Read& read);

/// The replica's side.
class Narrowing {
 public:
  /// `read` is the rest of the request.
  static Result<Narrowing> from(const wire::Read& request, const model::Read& read);

  /// Null if nothing is narrowed.
  const model::Projection* projection() const { return narrowed_.empty() ? nullptr : &projection_; }
  /// The row as it is to be sent. Valid until the next call, and no longer than `row`.
  model::RowView cut(const model::RowView& row);

 private:
  struct Collection {
    const types::Type* element_type = nullptr;
    std::vector<model::Slice> wanted;  ///< There may be none.
  };

  void copy_wanted(std::span<const model::CellView> cells, std::vector<model::CellView>& kept);
  bool is_wanted(const Collection& collection, BytesView element);

  std::map<schema::ColumnId, Collection> narrowed_;
  model::Projection projection_;
  std::vector<model::CellView> statics_;
  std::vector<model::CellView> cells_;
  Bytes element_key_;
};

}  // namespace sibila::cluster
