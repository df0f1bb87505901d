#include <array>
#include <utility>

#include "cli/commands.hpp"
#include "cli/output/stream.hpp"
#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

auto named_limits(const ServerInfo::Limits& limits) {
  return std::to_array<std::pair<std::string, std::size_t>>({
      {"max_request_bytes", limits.max_request_bytes},
      {"max_batch_items", limits.max_batch_items},
      {"max_aggregate_keys", limits.max_aggregate_keys},
      {"max_shared_message_bytes", limits.max_shared_message_bytes},
  });
}

std::string as_json(const ServerInfo& server) {
  std::string out = R"({"version":)";
  append_json_string(out, server.version);
  out += R"(,"kernel":)";
  append_json_string(out, server.kernel);
  out += R"(,"threads":)" + std::to_string(server.threads) + R"(,"suites":[)";
  for (const std::string& suite : server.suites) {
    if (out.back() != '[') out += ',';
    append_json_string(out, suite);
  }
  out += R"(],"limits":{)";
  for (const auto& [name, value] : named_limits(server.limits)) {
    if (out.back() != '{') out += ',';
    out += '"' + name + "\":" + std::to_string(value);
  }
  return out + "}}\n";
}

std::string as_text(const ServerInfo& server) {
  std::string out = "version: " + printable(server.version) +
                    "\nkernel: " + printable(server.kernel) +
                    "\nthreads: " + std::to_string(server.threads) + "\nsuites:\n";
  for (const std::string& id : server.suites) {
    out += "  " + printable(id);
    if (const auto suite = parse_suite(id)) out.append("  ").append(suite_alias(*suite));
    out += '\n';
  }
  out += "limits:\n";
  for (const auto& [name, value] : named_limits(server.limits))
    out += "  " + name + ": " + with_commas(value) + '\n';
  return out;
}

}  // namespace

ExitStatus info(const GlobalOptions& global) {
  const ServerInfo server = Client(global.client).server_info();
  Stream::standard_output().write(global.json ? as_json(server) : as_text(server));
  return ExitStatus::success;
}

}  // namespace pairgate::cli
