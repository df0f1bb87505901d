#include "daemon/settings.hpp"

#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <thread>

#include "base/state_folder.hpp"
#include "base/text.hpp"
#include "proxy/proxy.hpp"
#include "tls/names.hpp"

namespace pairgate::service {
namespace {

namespace fs = std::filesystem;
using Number = Setting::Number;
using Words = std::vector<std::string>;

constexpr int settings_version = 1;
constexpr int max_threads = 1024;

// Either is likely to be a shell variable that was not set. That must not mean the default, nor put
// the next option, which may hold a password, into a message.
std::string check_value(const std::string& value) {
  if (value.empty()) return "it is empty";
  return value.starts_with("--") ? "its value is missing" : "";
}

// The words are in the order of the enum.
template <class Enum>
Setting::Text choice(Enum& target, const Words& words) {
  return [&target, words](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
      throw std::invalid_argument(
          fmt::format(R"(it must be one of "{}")", fmt::join(words, R"(", ")")));
    target = static_cast<Enum>(found - words.begin());
  };
}

Number queue_size(std::size_t& bytes) {
  return {1, 65'536, [&bytes](std::int64_t mib) { bytes = mib << 20; }};
}

Number connection_count(std::size_t& count) {
  return {1, 1'000'000, [&count](std::int64_t number) { count = number; }};
}

Number time_limit(std::chrono::seconds& time) {
  return {1, 86'400, [&time](std::int64_t seconds) { time = std::chrono::seconds(seconds); }};
}

// Trusted refuses a wrong one.
Words checked_networks(const Words& networks) {
  const proxy::Trusted checked(networks);
  return networks;
}

// server_names() refuses a wrong one.
Words checked_names(const Words& names) {
  tls::server_names("", names);
  return names;
}

std::vector<Setting> common_settings(Settings& all) {
  using Value = const std::string&;
  const std::string usual_address =
      all.listen.host.empty() ? "" : " (default: " + all.listen.text() + ')';
  return {
      {"data", &all.data, "--data", "DIR", "The server's own folder"},
      {"state", &all.state, "--state", "DIR",
       "For secrets and marks, apart from the data (default: ~/.local/state/pairgate)"},
      {"listen", [&](Value text) { all.listen = wire::parse_address(text); }, "--listen",
       "HOST:PORT", "Where to listen; port 0 picks a free port" + usual_address},
      {"threads", Number{1, max_threads, [&](std::int64_t count) { all.threads = count; }},
       "--threads", "N", "Workers (default: one for each core)"},
      {"insecure", &all.insecure, "--insecure", "",
       "Plaintext with no caller check, on loopback only"},
      {"", &all.clock_file, "--clock-file", "FILE",
       "For tests, with --insecure: read the time from it, in seconds since 1970"},
      {"database", [&](Value url) { all.database = url; }, "--database", "URL",
       "postgresql://... for several replicas (default: SQLite in DIR)"},
      {"wrapping.key_file", &all.wrapping.key_file, "--wrapping-key-file", "FILE",
       "Holds the key that seals stored secrets (default: one that is made in the state folder)"},
      {"wrapping.passphrase_file", &all.wrapping.passphrase_file, "--passphrase-file", "FILE",
       "Holds a passphrase for that key"},
      {"tls.certificate", &all.tls.certificate, "--tls-cert", "FILE",
       "Your own certificate chain, in PEM, in place of a generated one"},
      {"tls.private_key", &all.tls.private_key, "--tls-key", "FILE", "Its key"},
      {"tls.ca", &all.tls.ca, "--tls-ca", "FILE", "What clients should trust for it"},
      {"tls.client_ca", &all.tls.client_ca},
      {"tls.names", [&](const Words& names) { all.tls.names = checked_names(names); }, "--tls-name",
       "NAME", "Another name or address for the generated certificate"},
      {"limits.caller_rate", Number{0, UINT32_MAX,
                                    [&](std::int64_t rate) {
                                      all.limits.caller_rate = static_cast<std::uint32_t>(rate);
                                    }}},
      {"limits.memory_mib",
       Number{128, 1 << 20, [&](std::int64_t mib) { all.limits.memory_bytes = mib << 20; }, false,
              " of MiB"},
       "--memory", "MIB", "The most that clients can make it hold (default: 768)"},
      {"limits.connections", connection_count(all.limits.transport.connections),
       "--max-connections", "N",
       "Open connections in all (default: 4096, with the default memory)"},
      {"limits.connections_per_address",
       connection_count(all.limits.transport.connections_per_address)},
      {"limits.handshake_seconds", time_limit(all.limits.transport.handshake)},
      {"limits.idle_seconds", time_limit(all.limits.transport.idle)},
      {"proxy.addresses",
       [&](const Words& networks) { all.limits.transport.proxies = checked_networks(networks); },
       "--trusted-proxy", "CIDR", "A proxy's address or network, which may name its clients"},
      {"proxy.header",
       choice(all.limits.transport.proxy_header, {"proxy-protocol", "x-forwarded-for"}),
       "--proxy-header", "KIND", "How it names them: proxy-protocol (default) or x-forwarded-for"},
      {"limits.quick_queue_mib", queue_size(all.limits.quick_queue_bytes)},
      {"limits.bulk_queue_mib", queue_size(all.limits.bulk_queue_bytes)},
      {"limits.stream_queue_mib", queue_size(all.limits.stream_queue_bytes)},
      {"limits.drain_seconds",
       Number{0, 3600, [&](std::int64_t time) { all.limits.drain = std::chrono::seconds(time); }}},
      {"metrics.listen", [&](Value text) { all.metrics_listen = wire::parse_address(text); },
       "--metrics-listen", "HOST:PORT",
       "Where to serve /metrics, /healthz and /readyz, in plain HTTP"},
      {"log.level", choice(all.log_level, {"debug", "info", "warning", "error"})},
      {"log.format", choice(all.log_format, {"json", "text"})},
      {"audit.file", &all.audit_file}};
}

// Gives a setting the file's value, if there is one.
struct FromFile {
  void operator()(bool* target) const { *target = file.flag(name).value_or(*target); }
  void operator()(fs::path* target) const { *target = file.path(name).value_or(*target); }
  void operator()(const Number& target) const {
    give(target.take, file.number(name, target.least, target.most));
  }
  void operator()(const Setting::Text& take) const { give(take, file.text(name)); }
  void operator()(const Setting::List& take) const { give(take, file.texts(name)); }

  void give(const auto& take, const auto& value) const {
    try {
      if (value) take(*value);
    } catch (const std::invalid_argument& cause) {
      throw file.error(name, std::string("is wrong: ") + cause.what());
    }
  }

  const TomlFile& file;
  const std::string& name;
};

struct FromFlag {
  void operator()(bool* target) const { *target = values.front() == "true"; }
  void operator()(fs::path* target) const { *target = values.front(); }
  void operator()(const Number& target) const {
    std::optional<std::int64_t> number = whole_number(values.front());
    if (number > target.most && target.flag_is_clamped) number = target.most;
    if (!number || *number < target.least || *number > target.most) {
      throw std::invalid_argument(fmt::format("it must be a whole number{} from {} to {}",
                                              target.unit, target.least, target.most));
    }
    target.take(*number);
  }
  void operator()(const Setting::Text& take) const { take(values.front()); }
  void operator()(const Setting::List& take) const { take(values); }

  const Words& values;
};

}  // namespace

CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& kind,
                       const Setting::Text& take, const std::string& help) {
  return command.add_option_function<std::string>(flag, take, help)
      ->type_name(kind)
      ->check(check_value);
}

SettingsReader::SettingsReader(Settings& settings)
    : settings_(settings), declared_(common_settings(settings)) {
  settings.threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, max_threads);
}

Setting& SettingsReader::at(std::string_view name) {
  return declared_.at(std::ranges::find(declared_, name, &Setting::name) - declared_.begin());
}

void SettingsReader::add_flags(CLI::App& command, const Words& only) {
  add_value(
      command, "--config", "FILE", [this](const std::string& file) { config_ = file; },
      "A TOML file, which can hold every setting");
  for (const Setting& setting : declared_) {
    const std::string& flag = setting.flag;
    if (flag.empty() || (!only.empty() && std::ranges::count(only, flag) == 0)) continue;
    const CLI::App* const parent = command.get_parent();
    if (parent != nullptr && parent->get_option_no_throw(flag) != nullptr) {
      parents_flags_[flag] = parent->get_option(flag);
      continue;
    }
    const auto keep = [this, flag](const Words& values) { flags_[flag] = values; };
    if (std::holds_alternative<bool*>(setting.target)) {
      const auto take = [keep](std::int64_t count) { keep({count > 0 ? "true" : "false"}); };
      command.add_flag_function(flag, take, setting.help);
    } else if (std::holds_alternative<Setting::List>(setting.target)) {
      command.add_option_function<Words>(flag, keep, setting.help)
          ->type_name(setting.kind)
          ->check(check_value);
    } else {
      const auto take = [keep](const std::string& value) { keep({value}); };
      add_value(command, flag, setting.kind, take, setting.help);
    }
  }
}

void SettingsReader::read_file() {
  std::vector<std::string_view> names{"version"};
  for (const Setting& setting : declared_) {
    if (!setting.name.empty()) names.push_back(setting.name);
  }
  const TomlFile& file = file_.emplace(config_, names, settings_version);
  for (const Setting& setting : declared_) {
    if (!setting.name.empty()) std::visit(FromFile{file, setting.name}, setting.target);
  }

  // A flag may override these, but the file must not contradict itself.
  const tls::Settings& tls = settings_.tls;
  if (!tls.certificate.empty() && !tls.names.empty())
    throw file.error("tls.names", "is for a generated certificate, but \"tls.certificate\" is set");
  if (settings_.insecure &&
      !(tls.certificate.empty() && tls.client_ca.empty() && tls.names.empty()))
    throw file.error("insecure", "turns TLS off, but [tls] is set: keep one");
}

// A flag for one source of the wrapping key replaces the file's other.
void SettingsReader::choose_wrapping() {
  secrets::WrappingFiles& files = settings_.wrapping;
  if (files.key_file.empty() || files.passphrase_file.empty()) return;
  const bool key_has_flag = has_flag("wrapping.key_file");
  if (key_has_flag == has_flag("wrapping.passphrase_file")) {
    throw error("wrapping.passphrase_file",
                key_has_flag ? "excludes --wrapping-key-file"
                             : "and \"wrapping.key_file\" are both set: keep one");
  }
  (key_has_flag ? files.passphrase_file : files.key_file).clear();
}

void SettingsReader::read() {
  if (!config_.empty()) read_file();
  for (const auto& [flag, option] : parents_flags_) {
    if (option->count() > 0) flags_[flag] = {option->as<bool>() ? "true" : "false"};
  }
  for (const Setting& setting : declared_) {
    const auto given = flags_.find(setting.flag);
    try {
      if (given != flags_.end()) std::visit(FromFlag{given->second}, setting.target);
    } catch (const std::invalid_argument& cause) {
      throw std::invalid_argument(setting.flag + ": " + cause.what());
    }
  }
  if (settings_.state.empty()) settings_.state = default_state_folder();
  choose_wrapping();
  require("tls.certificate", "tls.private_key");
  if (settings_.limits.transport.proxies.empty() &&
      (has_flag("proxy.header") || (file_ && file_->text("proxy.header"))))
    throw error("proxy.header", "needs the proxy's address, in --trusted-proxy or proxy.addresses");
  require("tls.private_key", "tls.certificate");
  require("tls.ca", "tls.certificate", R"(; callers' CA is "tls.client_ca")");
}

void SettingsReader::check_for_serving() const {
  if (settings_.listen.host.empty()) throw std::invalid_argument("--listen is required");
  if (!settings_.clock_file.empty() && !settings_.insecure)
    throw std::invalid_argument("--clock-file needs --insecure");
  if (settings_.insecure && !wire::as_loopback(settings_.listen)) {
    throw std::invalid_argument("--insecure is refused on " + settings_.listen.host +
                                ", which is not a loopback address such as 127.0.0.1 or [::1]");
  }
}

std::invalid_argument SettingsReader::error(std::string_view name, const std::string& complaint) {
  if (!has_flag(name) && file_) return file_->error(name, complaint);
  return std::invalid_argument(at(name).flag + ' ' + complaint);
}

void SettingsReader::require(std::string_view name, std::string_view needed,
                             const std::string& hint) {
  const auto is_given = [this](std::string_view each) {
    return has_flag(each) || (file_ && file_->text(each));
  };
  if (!is_given(name) || is_given(needed)) return;
  throw error(name, has_flag(name) ? "needs " + at(needed).flag
                                   : fmt::format("needs \"{}\"{}", needed, hint));
}

}  // namespace pairgate::service
