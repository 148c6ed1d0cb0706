#pragma once

#include <memory>

#include "base/scratch.h"
#include "model/mutation.h"

namespace sibila::model {

/// Mutations that own their bytes, for a backend that cannot encode them at once. Moving it keeps them valid.
class MutationsCopy {
 public:
  explicit MutationsCopy(Mutations mutations);

  Mutations view() const { return mutations_; }

 private:
  RowWrite copy_row(const RowWrite& row);

  std::unique_ptr<Scratch> bytes_ = std::make_unique<Scratch>();
  std::vector<schema::TablePtr> tables_;
  std::vector<Mutation> mutations_;
};

}  // namespace sibila::model
