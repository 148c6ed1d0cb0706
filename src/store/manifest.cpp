#include "store/manifest.h"

#include "store/checksum.h"
#include "store/varint.h"

namespace sibila::store {
namespace {

constexpr BytesView kManifestMagic = "sibila store";

/// Gives `field` each stored member, so that writing and reading cannot disagree on their order.
template <typename SegmentType, typename Field>
void visit_fields(SegmentType& segment, Field& field) {
  field(segment.number);
  field(segment.bytes);
  field(segment.crc);
  field(segment.first);
  field(segment.last);
  for (auto* tree : {&segment.rows, &segment.deletions}) {
    field(tree->root.offset);
    field(tree->root.size);
    field(tree->index_levels);
    field(tree->entries);
    field(tree->bytes);
  }
  field(segment.summary.latest_write);
  field(segment.summary.live_until);
  field(segment.least_suffix);
  field(segment.greatest_suffix);
  field(segment.earliest_visible_write);
  field(segment.dead_rows);
  for (auto* span : {&segment.expiries, &segment.deaths}) {
    field(span->first);
    field(span->last);
  }
  field(segment.latest_deletion);
}

struct FieldWriter {
  void operator()(std::uint64_t number) { append_varint(bytes, number); }
  void operator()(std::int64_t number) { append_signed_varint(bytes, number); }
  void operator()(const Bytes& string) { append_sized(bytes, string); }
  void operator()(const Position& partition) {
    append_signed_varint(bytes, partition.token);
    append_sized(bytes, partition.partition);
  }

  Bytes bytes;
};

struct FieldReader {
  void operator()(std::uint64_t& number) { number = bytes.take_varint(); }
  void operator()(std::int64_t& number) { number = take_signed_varint(bytes); }
  void operator()(Bytes& string) { string = bytes.take_sized(); }
  void operator()(Position& partition) {
    partition.token = take_signed_varint(bytes);
    partition.partition = bytes.take_sized();
  }

  ByteReader bytes;
};

bool is_sound(const Segment& segment, const Run& run, const Manifest& manifest) {
  for (const Tree& tree : {segment.rows, segment.deletions}) {
    if (tree.index_levels > kMostIndexLevels || (tree.entries == 0) != (tree.index_levels == 0)) return false;
    if (tree.root.offset >= segment.bytes || tree.bytes > segment.bytes) return false;
  }
  return segment.number < manifest.next_number && segment.first.key() <= segment.last.key() &&
         (run.segments.empty() || run.segments.back()->last.key() < segment.first.key());
}

RunPtr take_run(FieldReader& reader, const Manifest& manifest, SegmentFiles& files) {
  Run run;
  reader(run.id);
  reader(run.from);
  for (std::uint64_t left = reader.bytes.take_varint(); left > 0 && reader.bytes.ok(); --left) {
    Segment segment;
    visit_fields(segment, reader);
    if (!is_sound(segment, run, manifest)) reader.bytes.mark_failed();
    run.segments.push_back(files.adopt(std::move(segment)));
  }
  if (run.segments.empty()) reader.bytes.mark_failed();
  return std::make_shared<const Run>(std::move(run));
}

}  // namespace

Bytes encode_manifest(const Manifest& manifest) {
  FieldWriter write{Bytes(kManifestMagic)};
  write(manifest.next_number);
  write(manifest.version.flushed);
  write(manifest.clock);
  write(manifest.logs.size());
  for (const std::uint64_t log : manifest.logs) write(log);
  write(manifest.version.tables.size());
  for (const auto& [table, runs] : manifest.version.tables) {
    write(table);
    write(runs->size());
    for (const RunPtr& run : *runs) {
      write(run->id);
      write(run->from);
      write(run->segments.size());
      for (const SegmentPtr& segment : run->segments) visit_fields(*segment, write);
    }
  }
  append_checksum(write.bytes);
  return std::move(write.bytes);
}

std::optional<Manifest> decode_manifest(BytesView bytes, SegmentFiles& files) {
  const std::optional<BytesView> body = without_checksum(bytes);
  if (!body || !body->starts_with(kManifestMagic)) return std::nullopt;
  FieldReader read{ByteReader(body->substr(kManifestMagic.size()))};
  Manifest manifest;
  read(manifest.next_number);
  read(manifest.version.flushed);
  read(manifest.clock);
  for (std::uint64_t left = read.bytes.take_varint(); left > 0 && read.bytes.ok(); --left)
    read(manifest.logs.emplace_back());
  for (std::uint64_t tables = read.bytes.take_varint(); tables > 0 && read.bytes.ok(); --tables) {
    const TableId table = read.bytes.take_varint();
    Runs runs;
    for (std::uint64_t left = read.bytes.take_varint(); left > 0 && read.bytes.ok(); --left)
      runs.push_back(take_run(read, manifest, files));
    manifest.version.tables[table] = std::make_shared<const Runs>(std::move(runs));
  }
  if (!read.bytes.ok() || !read.bytes.at_end() || manifest.logs.empty()) return std::nullopt;
  return manifest;
}

Result<Manifest> read_manifest(SegmentFiles& files) {
  disk::FileSystem& disk = files.disk();
  const disk::FileSystem::Sizes sizes = TRY(disk.list());
  const auto size = sizes.find(kManifestName);
  if (size == sizes.end()) return fail(ErrorCode::kIo, "{} is missing", disk.path_of(kManifestName));
  Bytes bytes(size->second, '\0');
  disk::Access access;
  TRY(TRY(disk.open(kManifestName, disk::FileSystem::Mode::kRead))->read(0, bytes, access));
  std::optional<Manifest> manifest = decode_manifest(bytes, files);
  if (!manifest) return fail(ErrorCode::kIo, "{} is damaged", disk.path_of(kManifestName));
  return *std::move(manifest);
}

Result<> write_manifest(disk::FileSystem& disk, const Manifest& manifest) {
  const disk::FilePtr draft = TRY(disk.open(kManifestDraftName, disk::FileSystem::Mode::kCreate));
  TRY(draft->write(0, encode_manifest(manifest)));
  TRY(draft->sync());
  // The names of the files that it lists must be on disk before it is.
  TRY(disk.sync());
  TRY(disk.rename(kManifestDraftName, kManifestName));
  return disk.sync();
}

}  // namespace sibila::store
