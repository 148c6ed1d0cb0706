#include "model/mutation.h"

namespace sibila::model {

const types::TypePtr& element_type(const types::Type& column_type) {
  if (column_type.kind == types::TypeKind::kList) return types::native(types::TypeKind::kBlob);
  if (column_type.kind == types::TypeKind::kUser) return types::native(types::TypeKind::kSmallint);
  return column_type.parts.front();
}

}  // namespace sibila::model
