#include "settings_file.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"
#include "base/toml_file.hpp"
#include "tls/names.hpp"

namespace pairgate::server {
namespace {

constexpr int format_version = 1;
constexpr std::int64_t max_queue_mib = 65'536;
constexpr std::int64_t max_drain_seconds = 3600;
constexpr std::size_t max_shown_bytes = 64;

constexpr auto known_names = std::to_array<std::string_view>({"version",
                                                              "data",
                                                              "listen",
                                                              "threads",
                                                              "insecure",
                                                              "database",
                                                              "wrapping.key_file",
                                                              "wrapping.passphrase_file",
                                                              "tls.certificate",
                                                              "tls.private_key",
                                                              "tls.ca",
                                                              "tls.client_ca",
                                                              "tls.names",
                                                              "limits.caller_rate",
                                                              "limits.quick_queue_mib",
                                                              "limits.bulk_queue_mib",
                                                              "limits.stream_queue_mib",
                                                              "limits.drain_seconds",
                                                              "metrics.listen",
                                                              "log.level",
                                                              "log.format",
                                                              "audit.file"});

template <class Setting, class Value>
void take(Setting& setting, const std::optional<Value>& value) {
  if (value) setting = static_cast<Setting>(*value);
}

template <class Value>
void take(std::optional<Value>& setting, const std::optional<Value>& value) {
  if (value) setting = value;
}

std::optional<wire::Address> address(const TomlFile& file, std::string_view name) {
  const auto text = file.text(name);
  try {
    return text ? std::optional(wire::parse_address(*text)) : std::nullopt;
  } catch (const std::invalid_argument& cause) {
    throw file.error(name, std::string("is wrong: ") + cause.what());
  }
}

// Its place among the choices, which are in the order of their enum.
std::optional<std::ptrdiff_t> choice(const TomlFile& file, std::string_view name,
                                     const std::vector<std::string>& choices) {
  const auto text = file.text(name);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *text);
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (const std::string& word : choices) list += (list.empty() ? "\"" : ", \"") + word + '"';
  throw file.error(name, "must be one of " + list);
}

void read_wrapping(const TomlFile& file, WrappingFiles& wrapping) {
  take(wrapping.key_file, file.path("wrapping.key_file"));
  take(wrapping.passphrase_file, file.path("wrapping.passphrase_file"));
  if (!wrapping.key_file.empty() && !wrapping.passphrase_file.empty())
    throw file.error("wrapping.passphrase_file",
                     "and \"wrapping.key_file\" are both set: keep one");
}

void read_tls(const TomlFile& file, tls::Settings& tls) {
  take(tls.certificate, file.path("tls.certificate"));
  take(tls.private_key, file.path("tls.private_key"));
  take(tls.ca, file.path("tls.ca"));
  take(tls.client_ca, file.path("tls.client_ca"));
  take(tls.names, file.texts("tls.names"));

  const bool own = !tls.certificate.empty();
  if (own && tls.private_key.empty())
    throw file.error("tls.certificate", "needs \"tls.private_key\"");
  if (!own && !tls.private_key.empty())
    throw file.error("tls.private_key", "needs \"tls.certificate\"");
  if (!own && !tls.ca.empty())
    throw file.error("tls.ca", R"(needs "tls.certificate"; callers' CA is "tls.client_ca")");
  if (own && !tls.names.empty())
    throw file.error("tls.names", "is for a generated certificate, but \"tls.certificate\" is set");
  for (const std::string& name : tls.names) {
    if (tls::canonical_name(name)) continue;
    throw file.error("tls.names", "has \"" + ascii_prefix(name, max_shown_bytes) +
                                      "\", which is neither a DNS name nor an IP address");
  }
}

void read_limits(const TomlFile& file, Limits& limits) {
  const auto queue = [&](std::size_t& bytes, std::string_view name) {
    if (const auto mib = file.number(name, 1, max_queue_mib)) bytes = *mib << 20;
  };
  take(limits.caller_rate,
       file.number("limits.caller_rate", 0, std::numeric_limits<std::uint32_t>::max()));
  queue(limits.quick_queue_bytes, "limits.quick_queue_mib");
  queue(limits.bulk_queue_bytes, "limits.bulk_queue_mib");
  queue(limits.stream_queue_bytes, "limits.stream_queue_mib");
  take(limits.drain, file.number("limits.drain_seconds", 0, max_drain_seconds));
}

}  // namespace

void apply_settings_file(const std::filesystem::path& file, Settings& settings) {
  const TomlFile toml(file, known_names, format_version);
  take(settings.data, toml.path("data"));
  take(settings.listen, address(toml, "listen"));
  take(settings.threads, toml.number("threads", 1, max_threads));
  take(settings.insecure, toml.flag("insecure"));
  take(settings.database, toml.text("database"));
  read_wrapping(toml, settings.wrapping);
  read_tls(toml, settings.tls);
  read_limits(toml, settings.limits);
  take(settings.metrics_listen, address(toml, "metrics.listen"));
  take(settings.log_level, choice(toml, "log.level", {"debug", "info", "warning", "error"}));
  take(settings.log_format, choice(toml, "log.format", {"json", "text"}));
  take(settings.audit_file, toml.path("audit.file"));

  const tls::Settings& tls = settings.tls;
  if (settings.insecure && !(tls.certificate.empty() && tls.client_ca.empty() && tls.names.empty()))
    throw toml.error("insecure", "turns TLS off, but [tls] is set: keep one");
}

}  // namespace pairgate::server
