// What every page knows, and how it shows the toll's figures.
#pragma once

#include "base/text.hpp"
#include "console/layout.hpp"
#include "load/numbers.hpp"
#include "pairgate/toll/v1/operator.pb.h"
#include "protocol/link.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::console {

using load::counted;

inline constexpr std::uint32_t rows_per_page = 50;

template <class Enum>
std::string words_of(Enum value) {
  return as_words(name_of(value));
}

// A number for an address, in which 0 is left out.
inline std::string unless_zero(std::uint64_t number) {
  return number == 0 ? "" : std::to_string(number);
}

inline Markup below(const Markup& remark) { return tag("small", remark); }
inline Markup command(const std::string& words) { return tag("code", "pairgate-toll " + words); }

inline Markup account_link(const std::string& name) {
  return link(url_of("/account", {{"name", name}}), written(name));
}

inline Markup plate(const std::string& text) {
  return text.empty() ? Markup() : tag("span", written(text), "plate");
}

// Without the server's address, which is of no help with a mistake.
inline std::string cause_of(const ServiceError& error) {
  constexpr std::string_view opening = "refused the call: ";
  const std::string text = error.what();
  const std::size_t start = text.find(opening);
  return start == std::string::npos ? text : text.substr(start + opening.size()) + '.';
}

// One request for a page.
struct Visit {
  const Link& server;
  const Request& request;
  const std::string& form_token;
  Seconds console_expire_time = 0;  // of its certificate
  v1::GetStatusResponse status{};
  std::vector<v1::PeriodReport> periods{};

  void load() {
    status = server.call<v1::GetStatusResponse>(v1::GetStatusRequest());
    server.for_each_page<v1::ListPeriodsResponse>(v1::ListPeriodsRequest(), [&](const auto& page) {
      periods.insert(periods.end(), page.periods().begin(), page.periods().end());
    });
  }

  Seconds now() const { return status.time(); }
  Markup when(Seconds time) const { return moment(time) + below(from_now(time, now())); }

  // With its plots and its zones' outlines, which a list leaves out.
  v1::PeriodReport whole_period(std::uint32_t number) const {
    v1::GetPeriodRequest ask;
    ask.set_period(number);
    return server.call<v1::GetPeriodResponse>(ask).period();
  }

  std::string period_name(std::uint32_t number) const {
    if (number == 0 || number > periods.size()) return unless_zero(number);
    return periods[number - 1].period().name();
  }

  std::uint32_t chosen_period() const {
    return static_cast<std::uint32_t>(request.query.number("period"));
  }

  // Newest first. With `chosen` at 0, it shows "All periods", if that is offered.
  Markup period_choice(std::uint32_t chosen, bool offers_all) const {
    std::vector<std::pair<std::string, std::string>> options;
    options.reserve(periods.size() + 1);
    for (const v1::PeriodReport& each : periods)
      options.emplace_back(std::to_string(each.period().number()), each.period().name());
    if (offers_all) options.emplace_back("", "All periods");
    std::reverse(options.begin(), options.end());
    return choice("Period", "period", unless_zero(chosen), options);
  }

  // The currency and its decimals are the same in every period.
  const v1::Tariff& tariff() const {
    return periods.empty() ? v1::Tariff::default_instance() : periods.front().period().tariff();
  }

  // Such as "-1,204.50".
  std::string amount(Money value) const {
    std::string text = money_text(value, tariff().decimals());
    const std::size_t start = value < 0 ? 1 : 0;
    for (auto end = std::min(text.find('.'), text.size()); end > start + 3; end -= 3)
      text.insert(end - 3, ",");
    return text;
  }

  std::string money(Money value) const { return amount(value) + ' ' + tariff().currency(); }

  // A request for the page of a list that the address names.
  template <class Ask>
  Ask paged() const {
    Ask ask;
    ask.set_page_size(rows_per_page);
    ask.set_page_token(request.query.text("page"));
    return ask;
  }
};

}  // namespace pairgate::toll::console
