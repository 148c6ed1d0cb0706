#include "schema/ledger.h"

namespace sibila::schema {

std::string ledger_name(std::string_view view) {
  return std::string(view) + "$ledger";
}

Table make_ledger(const std::string& keyspace, const std::string& view, Bytes id, Generation generation) {
  Table ledger{.keyspace = keyspace,
               .name = ledger_name(view),
               .id = std::move(id),
               .generation = generation,
               .options = {.gc_grace_seconds = 0},
               .ledger_of = view};
  const types::TypePtr blob = types::native(types::TypeKind::kBlob);
  ledger.add_column({"partition", blob, ColumnKind::kPartitionKey});
  ledger.add_column({"subject", blob, ColumnKind::kClustering});
  ledger.add_column({"entry", blob, ColumnKind::kClustering});
  ledger.add_column({"value", blob});
  ledger.add_column({"due", types::native(types::TypeKind::kBigint)});
  ledger.arrange_columns();
  return ledger;
}

}  // namespace sibila::schema
