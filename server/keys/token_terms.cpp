#include "keys/token_terms.hpp"

#include <algorithm>

#include "refusal/refusal.hpp"

namespace pairgate::keys {
namespace {

using std::chrono::days;
using std::chrono::sys_seconds;

constexpr days usual_length{30};
constexpr days longest{3653};
// Cheon's attack takes half a cap's bits off a BLS key's 127.
constexpr std::uint64_t usual_cap = std::uint64_t{1} << 30;
constexpr std::uint64_t most_cap = std::uint64_t{1} << 40;
// So that "now" by the caller's clock can start a first version.
constexpr std::chrono::minutes clock_slack{5};

void require(bool holds, const std::string& rule) {
  if (!holds) throw Refusal::invalid_field(rule);
}

TokenKey defaults() {
  return {.key_name = {},
          .end_time = sys_seconds(usual_length),
          .expire_time = sys_seconds(2 * usual_length),
          .cap = usual_cap,
          .renew = true};
}

sys_seconds start_of(const TokenKey* previous, const Occasion& occasion) {
  const sys_seconds now = occasion.now;
  const sys_seconds earliest =
      previous ? std::max(previous->end_time, now + token_list::least_notice) : now;
  if (occasion.is_clock_in_doubt && !occasion.terms.start_time &&
      (!previous || earliest > previous->end_time))
    throw clock_in_doubt("no window may start by it");
  const sys_seconds start = occasion.terms.start_time.value_or(earliest);
  require(start <= std::max(now, earliest) + longest, "the start is over ten years away");
  if (!previous) {
    require(start >= now - clock_slack, "the start is in the past");
    return std::max(start, now);
  }
  require(start >= previous->end_time,
          "windows may not overlap, and the start is before the end of version " +
              std::to_string(previous->key_version) + "'s");
  require(start >= earliest, "a later version must be announced at least an hour before its start");
  return start;
}

}  // namespace

Refusal clock_in_doubt(const std::string& consequence) {
  return {Refusal::Code::unavailable, "CLOCK_JUMPED",
          "the server's clock is in doubt, so " + consequence +
              ": the operator must set it right, or if it is right, run `pairgated trust-clock`"};
}

TokenKey plan_version(const KeySpec& spec, const token_list::KeyList& list,
                      const Occasion& occasion) {
  if (list.size() == token_list::max_entries) {
    throw Refusal(Refusal::Code::failed_precondition, "LIST_FULL",
                  "the list of token keys has its limit of 100,000 entries");
  }
  const auto earlier = list.versions(spec.name);
  const TokenKey* const previous = earlier.empty() ? nullptr : &earlier.back()->key;
  const TokenKey usual = previous ? *previous : defaults();
  const TokenTerms& terms = occasion.terms;

  const auto window = terms.window.value_or(usual.end_time - usual.start_time);
  const auto grace = terms.grace.value_or(usual.expire_time - usual.end_time);
  require(window >= token_list::least_window && window <= longest,
          "a window lasts from a day to ten years");
  require(grace >= token_list::least_grace && grace <= longest,
          "the grace lasts from an hour to ten years");
  const sys_seconds start = start_of(previous, occasion);
  TokenKey key{.key_name = spec.name,
               .suite = std::string(suite_id(spec.suite)),
               .dst = spec.dst,
               .announce_time = occasion.now,
               .start_time = start,
               .end_time = start + window,
               .expire_time = start + window + grace,
               .cap = terms.cap.value_or(usual.cap),
               .quota = terms.quota.value_or(usual.quota),
               .renew = terms.renew.value_or(usual.renew)};
  require(key.cap >= 1 && key.cap <= most_cap, "a cap is from 1 to 2^40 tokens");
  require(key.quota <= most_cap, "a quota is at most 2^40 tokens");
  return key;
}

}  // namespace pairgate::keys
