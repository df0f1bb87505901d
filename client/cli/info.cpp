// `pairgate info`.
#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"

namespace pairgate::cli {
namespace {

Json limits_of(const ServerInfo& server) {
  return {{"max_request_bytes", server.limits.max_request_bytes},
          {"max_batch_items", server.limits.max_batch_items},
          {"max_aggregate_keys", server.limits.max_aggregate_keys},
          {"max_shared_message_bytes", server.limits.max_shared_message_bytes}};
}

Json as_json(const ServerInfo& server) {
  return {{"version", server.version},  {"kernel", server.kernel},     {"threads", server.threads},
          {"suites", server.suites},    {"limits", limits_of(server)}, {"caller", server.caller},
          {"problems", server.problems}};
}

std::string as_text(const ServerInfo& server) {
  std::string out =
      fmt::format("version: {}\nkernel: {}\nthreads: {}\nsuites:\n", printable(server.version),
                  printable(server.kernel), server.threads);
  for (const std::string& id : server.suites) {
    out += "  " + printable(id);
    if (const auto suite = parse_suite(id)) out.append("  ").append(suite_alias(*suite));
    out += '\n';
  }
  out += "limits:\n";
  const Json limits = limits_of(server);
  for (const auto& limit : limits.items())
    out += "  " + limit.key() + ": " + with_commas(limit.value()) + '\n';
  if (!server.caller.empty()) out += "caller: " + printable(server.caller) + '\n';
  out += server.problems.empty() ? "problems: none\n" : "problems:\n";
  for (const std::string& problem : server.problems) out += "  " + printable(problem) + '\n';
  return out;
}

ExitStatus info(const GlobalOptions& global) {
  const ServerInfo server = Client(global.client).server_info();
  return global.print(as_json(server), as_text(server));
}

}  // namespace

void add_info_command(Command program) {
  program.add("info", info, "Show the server's version, limits and problems");
}

}  // namespace pairgate::cli
