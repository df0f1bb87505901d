#include "toll_api/lost_changes.hpp"

#include <map>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t most_detail_bytes = 3000;
constexpr std::size_t most_field_bytes = 100;

// As the log writes it, in which form times sort as text.
std::string log_time(std::uint64_t milliseconds) {
  constexpr std::uint64_t latest = 9'000'000'000'000;  // that the system's clock can hold
  return utc_milliseconds(std::chrono::system_clock::time_point(
      std::chrono::milliseconds(std::min(milliseconds, latest))));
}

// The commands take major units, so a bare number would be entered again a hundred times too large.
std::string with_money_marked(std::string detail) {
  for (const std::string_view field : {" amount", " credit_limit"}) {
    if (const std::size_t place = detail.find(std::string(field) + ": ");
        place != std::string::npos)
      detail.insert(place + field.size(), " in minor units (such as cents)");
  }
  return detail;
}

struct Audited {
  explicit Audited(const std::string& line) {
    // A record is flat, and a deep one would overflow the stack when it is copied.
    const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 2; };
    const Json record = Json::parse(line, is_shallow, false);
    const auto text = [&](const char* name, std::size_t most = most_field_bytes) -> std::string {
      const auto found = record.find(name);
      if (found == record.end() || !found->is_string()) return "";
      return printable(found->get<std::string>().substr(0, most));
    };
    time = text("time");
    method = text("method");
    outcome = text("outcome");
    caller = text("caller");
    peer = text("peer");
    detail = with_money_marked(std::string(trimmed(text("detail", most_detail_bytes))));
    if (const auto found = record.find("items");
        found != record.end() && found->is_number_unsigned())
      detail += count_of_rows(found->get<std::uint64_t>());
  }

  v1::Finding finding(bool is_sure) const {
    v1::Finding out;
    out.set_kind(v1::FINDING_KIND_FOR_OPERATOR);
    out.set_subject(method + " at " + time + (caller.empty() ? "" : " by " + caller));
    out.set_detail(is_sure ? detail : detail + " (the books may have it)");
    if (const auto parsed = parse_time(time)) out.set_time(parsed->time_since_epoch().count());
    return out;
  }

  std::string time, method, outcome, caller, peer, detail;
};

}  // namespace

// A change is logged when it starts, with what it is, and again when it ends.
std::vector<v1::Finding> lost_changes(std::istream& audit_log, std::uint64_t reached_milliseconds,
                                      std::uint64_t noticed_milliseconds) {
  std::vector<v1::Finding> lost;
  if (reached_milliseconds == 0) return lost;
  const std::string reached = log_time(reached_milliseconds);
  const std::string noticed = log_time(noticed_milliseconds);
  std::multimap<std::string, Audited> started;
  for (std::string line; std::getline(audit_log, line);) {
    const Audited event(line);
    if (event.method.ends_with("Recovery")) continue;
    const std::string call = event.method + ' ' + event.peer;
    if (event.outcome == "started") {
      if (event.time < noticed) started.emplace(call, event);
      continue;
    }
    const auto [first, last] = started.equal_range(call);
    if (first == last) continue;
    if (event.outcome == "ok" && event.time >= reached)
      lost.push_back(first->second.finding(first->second.time > reached));
    started.erase(first);
  }
  for (const auto& [call, event] : started) {
    if (event.time > reached) lost.push_back(event.finding(false));
  }
  return lost;
}

}  // namespace pairgate::toll::backend
