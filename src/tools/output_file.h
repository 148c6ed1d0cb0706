#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sibila::tools {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// kIo, with the cause that errno gives.
Failure cannot(std::string_view verb, const std::filesystem::path& path);

/// A file that takes its name only once it is whole and on disk. Until then it is NAME.partial-XXXXXX, which
/// the destructor removes, and an older file of that name is untouched.
class OutputFile {
 public:
  /// The umask applies to `permissions`; a file that is replaced keeps its own. Standard output, which is
  /// "-", a pipe and a device are written directly.
  static Result<OutputFile> create(const std::filesystem::path& path, unsigned permissions = 0666);
  OutputFile(OutputFile&&) = default;
  ~OutputFile();

  Result<> write(std::string_view bytes);
  Result<> finish();

 private:
  OutputFile(std::filesystem::path path, std::string draft, File file)
      : path_(std::move(path)), draft_(std::move(draft)), file_(std::move(file)) {}

  std::filesystem::path path_;
  std::string draft_;
  File file_;
};

}  // namespace sibila::tools
