#include "tools/backup/archive.h"

#include <unistd.h>

#include "base/crc32.h"
#include "protocol/compression.h"

namespace sibila::tools {
namespace {

constexpr BytesView kArchiveName = "sibila backup ";
constexpr BytesView kCatalogueName = "sibila folder ";
static_assert(kArchiveName.size() == kCatalogueName.size());
constexpr BytesView kArchiveVersion = "2\n";
constexpr BytesView kOldArchiveVersion = "1\n";
constexpr std::size_t kRecordHeadSize = 12;

}  // namespace

Result<ArchiveWriter> ArchiveWriter::create(const std::filesystem::path& path, ArchiveKind kind) {
  if (::access(path.c_str(), F_OK) == 0)
    return fail(ErrorCode::kIo, "{} exists, and a backup replaces no file", path.string());
  // With a folder before it, a file named - is not standard output.
  OutputFile file = TRY(OutputFile::create(path == "-" ? "./-" : path, 0600));
  TRY(file.write(Bytes(kind == ArchiveKind::kRows ? kArchiveName : kCatalogueName).append(kArchiveVersion)));
  return ArchiveWriter(std::move(file));
}

Result<> ArchiveWriter::add(BytesView record) {
  Bytes packed;
  if (!record.empty()) protocol::append_compressed(packed, record);
  Bytes head = big_endian(static_cast<std::uint32_t>(record.size())) +
               big_endian(static_cast<std::uint32_t>(packed.size()));
  append_big_endian(head, checksum_ = crc32_of(head, checksum_));
  append_big_endian(packed, checksum_ = crc32_of(packed, checksum_));
  return file_.write(head + packed);
}

Result<> ArchiveWriter::finish() {
  TRY(add({}));
  return file_.finish();
}

Result<ArchiveReader> ArchiveReader::open(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return cannot("read", path);
  ArchiveReader reader(path, std::move(file));
  const Bytes name = reader.read(kArchiveName.size()).value_or("");
  if (name != kArchiveName && name != kCatalogueName)
    return fail(ErrorCode::kIo, "{} is no backup of Sibila's", path.string());
  if (name == kCatalogueName) reader.kind_ = ArchiveKind::kCatalogue;
  const Bytes version = TRY(reader.read(kArchiveVersion.size()));
  reader.is_old_ = version == kOldArchiveVersion;
  if (version != kArchiveVersion && !reader.is_old_)
    return fail(ErrorCode::kIo, "{} was made by a newer Sibila, or is damaged", path.string());
  return reader;
}

Result<Bytes> ArchiveReader::read(std::size_t size) {
  Bytes bytes(size, '\0');
  const std::size_t got = std::fread(bytes.data(), 1, size, file_.get());
  offset_ += got;
  if (got == size) return bytes;
  if (std::ferror(file_.get()) != 0) return cannot("read", path_);
  return fail(ErrorCode::kIo, "{} is cut short, at byte {}", path_.string(), offset_);
}

Result<std::optional<Bytes>> ArchiveReader::next() {
  const Failure damage = fail(ErrorCode::kIo, "{} is damaged, from byte {}", path_.string(), offset_);
  // Its last four bytes are the checksum.
  const auto is_sound = [this](BytesView bytes) {
    checksum_ = crc32_of(bytes.substr(0, bytes.size() - sizeof checksum_), checksum_);
    return bytes.ends_with(big_endian(checksum_));
  };
  const Bytes head = TRY(read(kRecordHeadSize));
  if (!is_sound(head)) return damage;
  ByteReader sizes(head);
  const std::size_t size = sizes.take_big_endian<std::uint32_t>();
  const std::size_t packed_size = sizes.take_big_endian<std::uint32_t>();
  const Bytes packed = TRY(read(packed_size + sizeof checksum_));
  if (!is_sound(packed) || (size == 0 && std::fgetc(file_.get()) != EOF)) return damage;
  if (size == 0) return std::nullopt;
  Bytes record;
  if (!protocol::append_decompressed(record, BytesView(packed).substr(0, packed_size), size)) return damage;
  return record;
}

}  // namespace sibila::tools
