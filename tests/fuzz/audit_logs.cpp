#include <sstream>

#include "base/text.hpp"
#include "harness.hpp"
#include "toll_api/lost_changes.hpp"

namespace pairgate::fuzz {
namespace {

bool check_audit_log(ByteView input) {
  std::istringstream log{std::string(text_in(input))};
  const auto lost = toll::backend::lost_changes(log, 1'800'000'000'000, 1'900'000'000'000);
  for (const toll::v1::Finding& each : lost) {
    const std::string text = each.subject() + each.detail();
    require(is_utf8(text) && text.find('\0') == std::string::npos, "a database can hold a finding");
  }
  return !lost.empty();
}

}  // namespace

Target audit_logs() {
  const std::string_view change =
      R"({"time":"2028-01-01T00:00:00.000Z","method":"PostEntry","outcome":"started","detail":"a"}
{"time":"2028-01-01T00:00:00.001Z","method":"PostEntry","outcome":"ok","items":1})";
  return {{"lost changes", check_audit_log, {to_bytes(change)}}};
}

}  // namespace pairgate::fuzz
