#include "views/key_fit.h"

#include "ring/token.h"

namespace sibila::views {
namespace {

/// The name of a view that has the column in its key. Empty if none has.
std::string_view view_keyed_by(const Plans& plans, const schema::Table& table, schema::ColumnId column) {
  for (const KeptView* view : plans.reading(table.generation)) {
    for (const std::size_t output : view->key_outputs) {
      const query::ViewPlan::Input* input = view->plan.input_of(view->plan.outputs[output].value);
      if (input != nullptr && input->column->id == column &&
          view->plan.sources[input->source].table->id == table.id)
        return view->table->name;
    }
  }
  return {};
}

}  // namespace

Result<> check_fit(model::Mutations mutations, const Plans& plans) {
  for (const model::Mutation& mutation : mutations) {
    for (const model::RowWrite& row : mutation.rows) {
      for (const model::CellWrite& cell : row.cells) {
        if (cell.value.size() <= ring::kMaxKeySize) continue;
        if (const std::string_view view = view_keyed_by(plans, *mutation.table, cell.column); !view.empty()) {
          return invalid("Key length of {} is longer than maximum of {}. The view {} has {} in its key",
                         cell.value.size(), ring::kMaxKeySize, view,
                         mutation.table->find_column(cell.column)->name);
        }
      }
    }
  }
  return {};
}

}  // namespace sibila::views
