#include "settings.h"

#include <unistd.h>

#include "base/nearest.h"
#include "base/text.h"
#include "config_file.h"
#include "security_options.h"

namespace sibila::app {
namespace {

constexpr std::string_view kVariablePrefix = "SIBILA_";
/// Secrets have no flag, which every user of the machine could read. The rest are the clients'.
constexpr auto kOtherVariables = std::to_array<std::string_view>(
    {kPasswordVariable, "SIBILA_USERNAME", "SIBILA_PASSWORD", "SIBILA_FROM_USERNAME", "SIBILA_FROM_PASSWORD",
     "SIBILA_TO_USERNAME", "SIBILA_TO_PASSWORD", "SIBILA_PROGRAM"});

std::string as_flag_name(std::string_view name) {
  std::string plain = to_lower(name.substr(std::min(name.find_first_not_of('-'), name.size())));
  std::ranges::replace(plain, '_', '-');
  return plain;
}

std::string as_variable(std::string name) {
  std::ranges::replace(name, '-', '_');
  return std::string(kVariablePrefix) + to_upper(name);
}

std::vector<std::string> flag_names(const CLI::App& command, std::string (*spell)(std::string)) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back(spell(name));
  }
  return names;
}

std::optional<bool> as_switch(std::string_view value) {
  const std::string word = to_lower(value);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

/// No shell has seen a file's values, or those of a container's variables.
Result<std::string> with_home_expanded(std::string_view value, std::string_view place) {
  if (value.starts_with('$') && value.contains('/'))
    return invalid("{}: Variables are not expanded in {}. Give the whole path, or start it with ~/", place,
                   value);
  if (value != "~" && !value.starts_with("~/")) return std::string(value);
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') return invalid("{}: HOME is not set, so ~ names no folder", place);
  return home + std::string(value.substr(1));
}

/// Kubernetes sets such variables for a service that is named sibila.
bool is_service_link(std::string_view name, std::string_view value) {
  return value.starts_with("tcp://") || name.contains("_SERVICE_") || name.contains("_TCP_");
}

/// Takes the sources in order of their rank.
class SettingSources {
 public:
  explicit SettingSources(const CLI::App& command) : command_(command) {}

  void take_flags(const std::vector<std::string>& given) {
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (!given[i].starts_with("--")) continue;
      const std::size_t sign = given[i].find('=');
      const CLI::Option* option = find(given[i].substr(0, sign));
      outranking_.insert(option);
      if (sign == std::string::npos || as_switch(given[i].substr(sign + 1)) != false)
        excluding_.insert(option);
      if (option != find("config")) continue;
      file = sign != std::string::npos ? given[i].substr(sign + 1) : i + 1 < given.size() ? given[i + 1] : "";
    }
  }

  Result<> take_variables() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const std::string_view name = text.substr(0, text.find('='));
      const std::string_view value = text.substr(std::min(name.size() + 1, text.size()));
      if (!name.starts_with(kVariablePrefix) || std::ranges::count(kOtherVariables, name) > 0 ||
          is_service_link(name, value))
        continue;
      const CLI::Option* option = find(name.substr(kVariablePrefix.size()));
      if (option == nullptr) {
        std::vector<std::string> known = flag_names(command_, as_variable);
        known.emplace_back(kPasswordVariable);
        return invalid("The variable {} is no setting.{}", name, suggestion(name, known));
      }
      if (!value.empty()) TRY(take(*option, value, name));
    }
    excluding_.insert(turned_on_.begin(), turned_on_.end());
    outranking_.merge(taken_);
    taken_.clear();
    return {};
  }

  Result<> take_file() {
    return read_config_file(file, [this](const ConfigLine& line) -> Result<> {
      const std::string name = as_flag_name(line.name);
      const CLI::Option* option = find(name);
      if (option == nullptr || option == find("config"))
        return invalid("{}: {} is no setting.{}", line.place, name,
                       suggestion(name, flag_names(command_, [](std::string same) { return same; })));
      if (taken_.contains(option)) return invalid("{}: {} is set twice", line.place, name);
      return take(*option, TRY(line.value), line.place);
    });
  }

  std::string file;
  std::vector<std::string> flags;

 private:
  const CLI::Option* find(std::string_view name) const {
    const std::string plain = as_flag_name(name);
    return plain.empty() || plain == "help" ? nullptr : command_.get_option_no_throw("--" + plain);
  }

  Result<> take(const CLI::Option& option, std::string_view value, std::string_view place) {
    taken_.insert(&option);
    const auto excludes_it = [this](const CLI::Option* other) { return excluding_.contains(other); };
    if (outranking_.contains(&option) || std::ranges::any_of(option.get_excludes(), excludes_it)) return {};
    const std::string expanded = TRY(with_home_expanded(value, place));
    if (&option == find("config")) file = expanded;
    const std::string flag = "--" + option.get_lnames().front();
    const bool is_switch = option.get_expected_min() == 0;
    if (is_switch && !as_switch(value)) return invalid("{}: {} is true or false", place, flag.substr(2));
    if (is_switch && as_switch(value) == false) return {};
    turned_on_.push_back(&option);
    flags.push_back(flag);
    if (!is_switch) flags.push_back(expanded);
    return {};
  }

  const CLI::App& command_;
  std::set<const CLI::Option*> outranking_;
  /// Those of them that are not turned off, and so overrule what they exclude.
  std::set<const CLI::Option*> excluding_;
  std::vector<const CLI::Option*> turned_on_;
  std::set<const CLI::Option*> taken_;  ///< From the source that is being read.
};

}  // namespace

Result<std::vector<std::string>> settings_from_elsewhere(const CLI::App& command,
                                                         const std::vector<std::string>& given) {
  SettingSources sources(command);
  sources.take_flags(given);
  TRY(sources.take_variables());
  if (!sources.file.empty()) TRY(sources.take_file());
  return std::move(sources.flags);
}

std::map<std::string, std::string> settings_in_force(const CLI::App& command) {
  std::map<std::string, std::string> settings;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const bool is_given = option->count() > 0;
    std::string& value = settings[option->get_lnames().front()];
    if (option->get_expected_min() == 0) {
      value = is_given && option->as<bool>() ? "true" : "false";
    } else {
      value = is_given ? join(option->results(), ",") : option->get_default_str();
    }
  }
  return settings;
}

std::string suggest_flag(const CLI::App& command, const std::string& flag) {
  return suggestion(flag.substr(0, flag.find('=')),
                    flag_names(command, [](std::string name) { return "--" + std::move(name); }));
}

}  // namespace sibila::app
