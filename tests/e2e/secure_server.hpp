#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "pairgate/admin.hpp"
#include "server_process/server_process.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {

// pairgated with TLS, and its administrator.
struct SecureServer {
  // A new caller's options.
  ClientOptions enrol(const std::string& name, const std::vector<Grant>& grants,
                      CredentialKind kind = CredentialKind::api_key, std::uint32_t rate = 0) const {
    admin.create_caller(name, grants, rate);
    const auto profile = data.path() / (name + ".toml");
    admin.issue_profile(name, kind, profile);
    return {.profile = profile};
  }

  // Stops the server, so that the log is complete.
  std::vector<nlohmann::json> audit_events() {
    server.stop();
    std::vector<nlohmann::json> events;
    std::ifstream file(data.path() / "audit.jsonl");
    for (std::string line; std::getline(file, line);) events.push_back(nlohmann::json::parse(line));
    return events;
  }

  ScratchFolder data;
  ServerProcess server{data, {"--threads", "1"}};
  ClientOptions options{.profile = data.path() / "admin.toml"};
  Client client{options};
  Admin admin{options};
};

}  // namespace pairgate::test
