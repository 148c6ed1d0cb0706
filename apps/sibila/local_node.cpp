#include "local_node.h"

#include <csignal>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

namespace sibila::app {

LocalNode::LocalNode(const std::filesystem::path& cluster_folder, int number)
    : data_(std::filesystem::weakly_canonical(std::filesystem::absolute(cluster_folder)) /
            fmt::format("node{}", number)),
      number_(number) {}

bool LocalNode::exists() const {
  return std::filesystem::exists(file(".arguments"));
}

Result<> LocalNode::save_arguments(const std::vector<std::string>& arguments) const {
  const std::string lines = join(arguments, "\n") + '\n';
  if (running_pid() && TRY(read_file(file(".arguments"))) != lines) {
    return invalid(
        "Node {0} is still running, with other settings. Stop it: sibila cluster stop {0} --data {1}",
        number_, data_.parent_path().string());
  }
  return write_file(file(".arguments"), lines);
}

std::optional<int> LocalNode::running_pid() const {
  const std::optional<int> pid = parse_integer<int>(read_file(file(".pid")).value_or(""));
  if (!pid) return std::nullopt;
  std::error_code ended;
  // Its name grows if the log is rotated or deleted.
  const std::string log = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", *pid), ended);
  const bool is_this = log.starts_with(file(".log"));
  return is_this ? pid : std::nullopt;
}

Result<> LocalNode::launch(Launch how) {
  if (running_pid()) return {};
  std::vector<std::string> words{"sibila", "serve"};
  std::ifstream saved(file(".arguments"));
  for (std::string line; std::getline(saved, line);) words.push_back(line);
  if (std::ranges::count(words, "--ephemeral") == 0)
    words.insert(words.begin() + 2, {"--data", data_.string()});
  if (how.is_new_cluster) words.emplace_back("--new-cluster");
  if (how.ends_with_parent) words.emplace_back("--end-with-parent");
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  std::array<int, 2> pipe{};
  if (::pipe2(pipe.data(), O_CLOEXEC) != 0)
    return fail(ErrorCode::kIo, "Cannot make a pipe: {}", std::strerror(errno));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, file(".log").c_str(), O_WRONLY | O_CREAT | O_APPEND,
                                   0644);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, std::filesystem::read_symlink("/proc/self/exe").c_str(), &files,
                                &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  ::close(pipe[1]);
  output_ = pipe[0];
  if (error != 0) return fail(ErrorCode::kIo, "Cannot start node {}: {}", number_, std::strerror(error));
  return write_file(file(".pid"), std::to_string(pid));
}

Result<bool> LocalNode::is_ready() {
  if (output_ < 0) return true;
  pollfd waiting{.fd = output_, .events = POLLIN};
  if (::poll(&waiting, 1, 0) <= 0) return false;
  std::array<char, 256> line{};
  const bool has_spoken = ::read(output_, line.data(), line.size()) > 0;
  ::close(std::exchange(output_, -1));
  if (has_spoken) return true;
  const std::string log(trim(read_file(file(".log")).value_or("")));
  return fail(ErrorCode::kIo, "Node {} did not start. {}", number_, log.substr(log.rfind('\n') + 1));
}

void LocalNode::ask_to_stop() const {
  if (const std::optional<int> pid = running_pid()) ::kill(*pid, SIGTERM);
}

void LocalNode::await_stop() const {
  while (running_pid()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

bool holds_local_nodes(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(folder / "node1.arguments", unreadable);
}

}  // namespace sibila::app
