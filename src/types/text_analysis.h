#pragma once

#include "base/bytes.h"

namespace sibila::types {

/// What an index does to text before it compares it, in this order. By default, nothing.
struct TextAnalysis {
  bool lowers = false;
  /// To Unicode's composed form, NFC.
  bool normalizes = false;
  bool folds_to_ascii = false;

  bool operator==(const TextAnalysis&) const = default;
  bool changes_text() const { return *this != TextAnalysis(); }

  Bytes apply(BytesView text) const;
};

}  // namespace sibila::types
