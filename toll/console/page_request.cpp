#include "console/page_request.hpp"

#include <algorithm>

namespace pairgate::toll::console {

std::string cause_of(const ServiceError& error) {
  constexpr std::string_view opening = "refused the call: ";
  const std::string text = error.what();
  const std::size_t start = text.find(opening);
  return start == std::string::npos ? text : text.substr(start + opening.size()) + '.';
}

void PageRequest::load() {
  status = server.call<v1::GetStatusResponse>(v1::GetStatusRequest());
  server.for_each_page<v1::ListPeriodsResponse>(v1::ListPeriodsRequest(), [&](const auto& page) {
    periods.insert(periods.end(), page.periods().begin(), page.periods().end());
  });
}

v1::PeriodReport PageRequest::whole_period(std::uint32_t number) const {
  v1::GetPeriodRequest ask;
  ask.set_period(number);
  return server.call<v1::GetPeriodResponse>(ask).period();
}

std::string PageRequest::period_name(std::uint32_t number) const {
  if (number == 0 || number > periods.size()) return unless_zero(number);
  return periods[number - 1].period().name();
}

Markup PageRequest::period_choice(std::uint32_t chosen, bool offers_all) const {
  std::vector<std::pair<std::string, std::string>> options;
  options.reserve(periods.size() + 1);
  for (const v1::PeriodReport& each : periods)
    options.emplace_back(std::to_string(each.period().number()), each.period().name());
  if (offers_all) options.emplace_back("", "All periods");
  std::reverse(options.begin(), options.end());
  return choice("Period", "period", unless_zero(chosen), options);
}

std::string PageRequest::amount(Money value) const {
  std::string text = money_text(value, tariff().decimals());
  const std::size_t start = value < 0 ? 1 : 0;
  for (auto end = std::min(text.find('.'), text.size()); end > start + 3; end -= 3)
    text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace pairgate::toll::console
