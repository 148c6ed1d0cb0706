#pragma once

#include "replica/notes.h"
#include "replica/patch.h"
#include "views/tables.h"

namespace sibila::views {

/// Refreshes all that a note calls for: its own rows, those that a deletion has taken, and those that are
/// joined to any of them.
struct NoteWork {
  /// A note of a table that has no views now needs nothing.
  Async<> run(const replica::Note& note);

  Tables& tables;
  const Plans& plans;
  /// See refresh_rows().
  const replica::Patch::value_type* written = nullptr;
  /// Hears, once or more, that the note has come to over a thousand rows.
  std::function<void()> on_large = [] {};
  /// How many it has found by listing.
  std::size_t rows_found = 0;

 private:
  Async<> refresh_own_rows(const KeptView& view, const replica::Note& note);
  Async<> refresh_joined_rows(const KeptView& view, std::size_t source, const replica::Note& note);
  Async<> refresh_due_row(const KeptView& view, const replica::Note& note);
  /// `name` gives the row of the first table that a row of the ledger is about.
  Async<> refresh_listed(const KeptView& view, model::Read listing,
                         Result<RowKey> (*name)(const model::RowView&));
};

}  // namespace sibila::views
