#include "disk/memory_file_system.h"

#include <algorithm>
#include <utility>

namespace sibila::disk {
namespace {

constexpr std::uint64_t kSector = 512;

/// Copies what both have of [begin, end).
void copy_part(const Bytes& from, Bytes& to, std::uint64_t begin, std::uint64_t end) {
  end = std::min({end, std::uint64_t{from.size()}, std::uint64_t{to.size()}});
  if (begin < end) from.copy(to.data() + begin, end - begin, begin);
}

}  // namespace

class MemoryFileSystem::MemoryFile final : public File {
 public:
  MemoryFile(MemoryFileSystem& disk, std::shared_ptr<Content> content, std::string path)
      : disk_(disk), content_(std::move(content)), path_(std::move(path)) {}

  Result<> read(std::uint64_t offset, std::span<char> into, Access& access) const override {
    if (disk_.is_cold && !access.may_block) return access.refuse();
    const std::lock_guard lock(disk_.mutex_);
    const Bytes& bytes = content_->bytes;
    if (offset > bytes.size() || into.size() > bytes.size() - offset)
      return fail(ErrorCode::kIo, "{} is damaged: it ends at byte {}", path_, bytes.size());
    bytes.copy(into.data(), into.size(), offset);
    return {};
  }

  std::expected<void, WriteError> write(std::uint64_t offset, BytesView bytes) override {
    const std::lock_guard lock(disk_.mutex_);
    disk_.count_operation();
    const std::uint64_t size = content_->bytes.size();
    const std::uint64_t wanted_end = offset + bytes.size();
    const std::uint64_t room = disk_.capacity - std::min<std::uint64_t>(disk_.capacity, disk_.bytes_held_);
    const std::uint64_t end = wanted_end > size ? size + std::min(wanted_end - size, room) : wanted_end;
    if (end > offset) {
      if (end > size) resize(end);
      bytes.copy(content_->bytes.data() + offset, end - offset);
      if (disk_.chance_) content_->unsynced.push_back({offset, end - offset});
    }
    if (end == wanted_end) return {};
    return std::unexpected(
        WriteError{fail(ErrorCode::kIo, "Cannot write {}: No space left on device", path_).error(), true});
  }

  Result<> truncate(std::uint64_t size) override {
    const std::lock_guard lock(disk_.mutex_);
    disk_.count_operation();
    resize(size);
    return {};
  }

  Result<> sync() override {
    const std::lock_guard lock(disk_.mutex_);
    if (std::exchange(disk_.cuts_at_next_sync_, false)) disk_.cut_power();
    disk_.count_operation();
    if (!disk_.chance_ || disk_.ignores_syncs) return {};
    const std::vector<Extent> written = std::exchange(content_->unsynced, {});
    if (disk_.fails_syncs) return fail(ErrorCode::kIo, "Cannot sync {}: Input/output error", path_);
    content_->synced.resize(content_->bytes.size());
    for (const Extent& extent : written)
      copy_part(content_->bytes, content_->synced, extent.offset, extent.offset + extent.size);
    return {};
  }

 private:
  void resize(std::uint64_t size) {
    disk_.bytes_held_ += size - content_->bytes.size();
    content_->bytes.resize(size);
  }

  MemoryFileSystem& disk_;
  const std::shared_ptr<Content> content_;
  const std::string path_;
};

MemoryFileSystem::MemoryFileSystem(std::uint64_t seed, const Image& image) : chance_(seed) {
  load(image);
}

void MemoryFileSystem::load(const Image& image) {
  names_.clear();
  bytes_held_ = 0;
  for (const auto& [name, bytes] : image) {
    names_[name] = std::make_shared<Content>(Content{bytes, bytes});
    bytes_held_ += bytes.size();
  }
  synced_names_ = names_;
  unsynced_names_.clear();
}

void MemoryFileSystem::change_name(const NameChange& change) {
  count_operation();
  const auto lost = names_.find(change.to.empty() ? change.from : change.to);
  if (lost != names_.end()) bytes_held_ -= lost->second->bytes.size();
  names_.erase(change.from);
  if (!change.to.empty()) names_[change.to] = change.content;
  if (chance_) unsynced_names_.push_back(change);
}

Result<FilePtr> MemoryFileSystem::open(const std::string& name, Mode mode) {
  const std::lock_guard lock(mutex_);
  if (mode == Mode::kCreate) change_name({.to = name, .content = std::make_shared<Content>()});
  const auto found = names_.find(name);
  if (found == names_.end()) return fail(ErrorCode::kIo, "Cannot open {}: No such file", path_of(name));
  return std::make_shared<MemoryFile>(*this, found->second, path_of(name));
}

Result<> MemoryFileSystem::rename(const std::string& from, const std::string& to) {
  const std::lock_guard lock(mutex_);
  const auto found = names_.find(from);
  if (found == names_.end()) return fail(ErrorCode::kIo, "Cannot rename {}: No such file", path_of(from));
  change_name({from, to, found->second});
  return {};
}

Result<> MemoryFileSystem::remove(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (!names_.contains(name)) return fail(ErrorCode::kIo, "Cannot remove {}: No such file", path_of(name));
  change_name({.from = name});
  return {};
}

Result<> MemoryFileSystem::sync() {
  const std::lock_guard lock(mutex_);
  count_operation();
  if (!chance_ || ignores_syncs) return {};
  if (fails_syncs) return fail(ErrorCode::kIo, "Cannot sync {}: Input/output error", path_of(""));
  synced_names_ = names_;
  unsynced_names_.clear();
  return {};
}

Result<FileSystem::Sizes> MemoryFileSystem::list() const {
  const std::lock_guard lock(mutex_);
  Sizes sizes;
  for (const auto& [name, content] : names_) sizes[name] = content->bytes.size();
  return sizes;
}

Space MemoryFileSystem::space() const {
  if (seems_full) return {.free = 8 << 20, .capacity = 1 << 30};
  const std::uint64_t all = capacity;
  return {all - std::min(all, bytes_held()), all};
}

MemoryFileSystem::Image MemoryFileSystem::image() const {
  const std::lock_guard lock(mutex_);
  Image files;
  for (const auto& [name, content] : names_) files[name] = content->bytes;
  return files;
}

std::uint64_t MemoryFileSystem::bytes_held() const {
  const std::lock_guard lock(mutex_);
  return bytes_held_;
}

void MemoryFileSystem::cut_power_after(std::uint64_t operations) {
  const std::lock_guard lock(mutex_);
  operations_left_ = operations;
  if (operations == 0) cut_power();
}

void MemoryFileSystem::cut_power_at_next_sync() {
  const std::lock_guard lock(mutex_);
  cuts_at_next_sync_ = true;
}

void MemoryFileSystem::call_off_power_cut() {
  const std::lock_guard lock(mutex_);
  operations_left_ = UINT64_MAX;
  cuts_at_next_sync_ = false;
}

bool MemoryFileSystem::has_lost_power() const {
  const std::lock_guard lock(mutex_);
  return spared_.has_value();
}

void MemoryFileSystem::restore_power() {
  const std::lock_guard lock(mutex_);
  cut_power();
  load(*std::exchange(spared_, std::nullopt));
  operations_left_ = UINT64_MAX;
  cuts_at_next_sync_ = false;
}

void MemoryFileSystem::count_operation() {
  if (operations_left_-- == 0) cut_power();
}

void MemoryFileSystem::cut_power() {
  SIBILA_CHECK(chance_.has_value());
  if (spared_) return;
  Names names = synced_names_;
  for (const NameChange& change : unsynced_names_) {
    if (toss()) continue;
    names.erase(change.from);
    if (!change.to.empty()) names[change.to] = change.content;
  }
  Image& files = spared_.emplace();
  for (const auto& [name, content] : names) files[name] = spare(*content);
}

Bytes MemoryFileSystem::spare(const Content& content) {
  Bytes bytes = content.synced;
  const auto [shorter, longer] = std::minmax({bytes.size(), content.bytes.size()});
  if (shorter == longer && content.unsynced.empty()) return bytes;
  bytes.resize(toss() ? content.bytes.size() : shorter + (*chance_)() % (longer - shorter + 1));
  const bool is_torn = toss();
  for (const Extent& extent : content.unsynced) {
    const std::uint64_t end = extent.offset + extent.size;
    for (std::uint64_t at = extent.offset; at < end; at += kSector - at % kSector) {
      if (!is_torn || toss()) copy_part(content.bytes, bytes, at, std::min(end, at + kSector - at % kSector));
    }
  }
  return bytes;
}

}  // namespace sibila::disk
