#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pairgate/client.hpp"

namespace pairgate::test {

// One call, with its true verdicts, which a script may change.
struct Exchange {
  std::size_t number = 0;  // from 0
  bool is_batch = false;
  std::string peer;
  std::vector<VerifyItem> items;
  std::vector<Verdict> verdicts;
  std::optional<ServiceError> refusal;  // RESOURCE_EXHAUSTED gets a retry hint
};

// A loopback server that verifies for real, and then runs a script, for one call at a time.
class ScriptedVerifier {
 public:
  static constexpr std::size_t max_items = 20;
  static constexpr std::size_t max_bytes = 3000;

  using Script = std::function<void(Exchange&)>;
  explicit ScriptedVerifier(Script script = [](Exchange&) {}, const std::string& version = "1.2.3");
  ~ScriptedVerifier();

  ClientOptions options() const;
  // As the script left them.
  std::vector<Exchange> exchanges() const;

 private:
  class Services;
  std::unique_ptr<Services> services_;
};

}  // namespace pairgate::test
