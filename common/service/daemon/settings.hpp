// A server's settings. Each is declared once, with its flag and its name in the TOML file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/toml_file.hpp"
#include "secrets/wrapping_key.hpp"
#include "service/limits.hpp"
#include "telemetry/log.hpp"
#include "tls/certificates.hpp"
#include "wire/address.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace pairgate::service {

// Those that every server has.
struct Settings {
  std::filesystem::path data;
  std::filesystem::path state;  // for what must not be copied with `data`; set by read()
  wire::Address listen;
  std::size_t threads = 1;
  bool insecure = false;
  std::filesystem::path clock_file;  // only with `insecure`
  std::string database;              // a URL, or empty for SQLite in `data`
  secrets::WrappingFiles wrapping;
  tls::Settings tls;
  Limits limits;
  std::optional<wire::Address> metrics_listen;
  telemetry::Level log_level = telemetry::Level::info;
  telemetry::LogFormat log_format = telemetry::LogFormat::json;
  std::filesystem::path audit_file;
};

struct Setting {
  struct Number {
    std::int64_t least;
    std::int64_t most;
    std::function<void(std::int64_t)> take;
    bool flag_is_clamped = false;  // to `most`, rather than refused
    std::string_view unit{};       // for a flag's error, as " of MiB"
  };
  // These throw std::invalid_argument, with the cause alone.
  using Text = std::function<void(const std::string&)>;
  using List = std::function<void(const std::vector<std::string>&)>;

  std::string name;  // in the file, as "section.key"; empty if only a flag gives it
  std::variant<bool*, std::filesystem::path*, Number, Text, List> target;
  std::string flag{};  // empty if only the file gives it
  std::string kind{};  // of its value, for the help
  std::string help{};
};

// Reads the file that --config names, and then the flags, which beat it. Calls throw
// std::invalid_argument, naming the flag, or the file's line.
class SettingsReader {
 public:
  // Declares the common settings, whose defaults are what `settings` holds. It must outlast this.
  explicit SettingsReader(Settings& settings);

  void declare(Setting setting) { declared_.push_back(std::move(setting)); }
  Setting& at(std::string_view name);

  // Adds --config and these flags, or all. A switch that the command's parent has is read there.
  void add_flags(CLI::App& command, const std::vector<std::string>& only = {});
  // Once the command line is parsed.
  void read();
  // After read(), and before anything is made for a server.
  void check_for_serving() const;

  // After read(), for the rules between settings. The complaint goes on from the setting's name.
  bool has_flag(std::string_view name) { return flags_.contains(at(name).flag); }
  std::invalid_argument error(std::string_view name, const std::string& complaint);
  // Throws if the first was given, and the second was not.
  void require(std::string_view name, std::string_view needed, const std::string& hint = "");

 private:
  void read_file();
  void choose_wrapping();

  Settings& settings_;
  std::vector<Setting> declared_;
  std::string config_;
  std::map<std::string, const CLI::Option*> parents_flags_;
  std::optional<TomlFile> file_;
  std::map<std::string, std::vector<std::string>> flags_;  // that were given, with their values
};

// An option or a positional whose value must not be empty, nor look like the next option.
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& kind,
                       const Setting::Text& take, const std::string& help);

}  // namespace pairgate::service
