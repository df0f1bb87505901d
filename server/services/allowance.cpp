#include "services/allowance.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "refusal/refusal.hpp"
#include "services/limits.hpp"

namespace pairgate::services {
namespace {

std::size_t most_for(const service::Request& request) {
  if (request.rate == 0) return std::numeric_limits<std::size_t>::max();
  return std::max(always_affordable_items, most_overdraft_seconds * request.rate);
}

Refusal unaffordable(std::size_t most, const char* remedy) {
  const std::string limit = std::to_string(most);
  return {Refusal::Code::invalid_argument,
          "TOO_MANY_ITEMS",
          "at this caller's rate, one request may count as " + limit + " items at most; " + remedy +
              ", or raise the rate with `pairgate caller update`",
          {{"limit", limit}}};
}

}  // namespace

void require_affordable(const service::Request& request, std::size_t items) {
  if (items > most_for(request)) throw unaffordable(most_for(request), "send smaller batches");
}

std::size_t Allowance::open(const service::Request& request, std::size_t first_pass,
                            std::size_t in_advance) {
  charge_ = request.charge_more;
  most_ = most_for(request);
  taken_ = first_pass;
  paid_ = std::max(first_pass, std::min(first_pass + in_advance, most_));
  return paid_;
}

void Allowance::take(std::size_t items) {
  const std::size_t taken = taken_ += items;
  if (taken > most_)
    throw unaffordable(most_, "each version that is tried counts, so give key_version");
  if (taken > paid_ && charge_) charge_(std::min(items, taken - paid_));
}

}  // namespace pairgate::services
