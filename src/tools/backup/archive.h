#pragma once

#include <filesystem>
#include <optional>

#include "base/bytes.h"
#include "base/result.h"
#include "tools/output_file.h"

/// The file of a backup: compressed records, each with a checksum that also covers all those before it, and
/// an empty one at the end. docs/storage.md has the bytes.
namespace sibila::tools {

/// One with rows is a whole backup. A catalogue is one backup of a folder, and names its segments.
enum class ArchiveKind { kRows, kCatalogue };

class ArchiveWriter {
 public:
  /// Only its owner can read it. It takes its name at finish(), and never that of an existing file.
  static Result<ArchiveWriter> create(const std::filesystem::path& path, ArchiveKind kind);

  /// It must not be empty.
  Result<> add(BytesView record);
  Result<> finish();

 private:
  explicit ArchiveWriter(OutputFile file) : file_(std::move(file)) {}

  OutputFile file_;
  std::uint32_t checksum_ = 0;
};

class ArchiveReader {
 public:
  static Result<ArchiveReader> open(const std::filesystem::path& path);

  /// Nothing at the end. The error names the file, and the byte where the damage is.
  Result<std::optional<Bytes>> next();
  /// Whether it is of format 1, whose patches have another encoding.
  bool is_old() const { return is_old_; }
  ArchiveKind kind() const { return kind_; }

 private:
  ArchiveReader(std::filesystem::path path, File file) : path_(std::move(path)), file_(std::move(file)) {}

  Result<Bytes> read(std::size_t size);

  std::filesystem::path path_;
  File file_;
  std::uint32_t checksum_ = 0;
  std::uint64_t offset_ = 0;
  bool is_old_ = false;
  ArchiveKind kind_ = ArchiveKind::kRows;
};

}  // namespace sibila::tools
