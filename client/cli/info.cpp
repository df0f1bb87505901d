#include <array>
#include <utility>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"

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
  JsonObject limits;
  for (const auto& [name, value] : named_limits(server.limits)) limits.add(name, value);
  return JsonObject()
      .add("version", server.version)
      .add("kernel", server.kernel)
      .add("threads", server.threads)
      .add("suites", server.suites)
      .add("limits", limits)
      .add("caller", server.caller)
      .add("problems", server.problems)
      .line();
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
  if (!server.caller.empty()) out += "caller: " + printable(server.caller) + '\n';
  out += server.problems.empty() ? "problems: none\n" : "problems:\n";
  for (const std::string& problem : server.problems) out += "  " + printable(problem) + '\n';
  return out;
}

}  // namespace

ExitStatus info(const GlobalOptions& global) {
  const ServerInfo server = Client(global.client).server_info();
  Stream::standard_output().write(global.json ? as_json(server) : as_text(server));
  return ExitStatus::success;
}

}  // namespace pairgate::cli
