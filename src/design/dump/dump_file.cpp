#include "design/dump/dump_file.h"

#include <cstring>
#include <filesystem>

#include <unistd.h>

#include "base/text.h"
#include "design/dump/dump_scanner.h"

namespace sibila::design {
namespace {

Failure cannot(std::string_view action, const std::string& path) {
  return fail(ErrorCode::kIo, "Cannot {} {}: {}", action, path, std::strerror(errno));
}

Result<std::ifstream> copy_to_temporary_file(std::istream& pipe) {
  std::error_code absent;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(absent);
  if (absent) return fail(ErrorCode::kIo, "There is no folder for temporary files: {}", absent.message());
  std::string path = folder / "sibila-design-XXXXXX";
  const int descriptor = ::mkstemp(path.data());
  if (descriptor < 0) return cannot("make", path);
  std::ofstream copy(path, std::ios::binary);
  std::ifstream reader(path, std::ios::binary);
  ::close(descriptor);
  ::unlink(path.c_str());
  std::copy(std::istreambuf_iterator(pipe), {}, std::ostreambuf_iterator(copy));
  if (!copy.flush()) return cannot("copy the input to", path);
  return reader;
}

Result<std::ifstream> open_seekable(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    return fail(ErrorCode::kIo, "Cannot read {}: it is a folder", path);
  std::ifstream file(path, std::ios::binary);
  if (!file) return cannot("read", path);
  if (std::filesystem::is_regular_file(path, ignored)) return file;
  return copy_to_temporary_file(file);
}

}  // namespace

Result<> add_input(const std::string& argument, Inputs& inputs) {
  const bool is_standard = argument == "-";
  Dump dump{is_standard ? "stdin" : argument, TRY(open_seekable(is_standard ? "/dev/stdin" : argument))};
  std::string text(64, '\0');
  dump.stream.read(text.data(), std::ssize(text));
  text.resize(static_cast<std::size_t>(dump.stream.gcount()));
  if (text.starts_with("PGDMP") || text.starts_with("toc.dat"))
    return invalid("{} is an archive. Make it plain SQL with `pg_restore --file -`", dump.name);
  if (text.starts_with("\x1f\x8b")) return invalid("{} is compressed. Pipe it through gunzip", dump.name);
  if (!text.contains("-- PostgreSQL database ")) {
    text.append(std::istreambuf_iterator(dump.stream), {});
    inputs.files.push_back({dump.name, std::move(text)});
    return {};
  }
  const auto keep_sql = [&](std::size_t line, std::string sql) {
    if (!trim(sql).empty()) inputs.files.push_back({dump.name, std::move(sql), line});
  };
  TRY(scan_dump(dump, {.on_sql = keep_sql}));
  inputs.dumps.push_back(std::move(dump));
  return {};
}

}  // namespace sibila::design
