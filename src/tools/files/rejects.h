#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/output_file.h"

namespace sibila::tools::files {

/// The rows that were not imported, as CSV: line, reason, row. The file is made for the first of them.
class Rejects {
 public:
  explicit Rejects(std::string path) : path_(std::move(path)) {}

  Result<> add(std::uint64_t line, std::string_view reason, std::string_view row);
  Result<> finish() { return file_ ? file_->finish() : Result<>(); }

  std::uint64_t count() const { return count_; }
  /// Their number, their file, and the first reason.
  std::string summary() const;

 private:
  std::string path_;
  std::optional<OutputFile> file_;
  std::uint64_t count_ = 0;
  std::uint64_t first_line_ = 0;
  std::string first_reason_;
};

}  // namespace sibila::tools::files
