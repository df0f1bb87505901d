// What every page knows, and how it shows the toll's figures.
#pragma once

#include "base/text.hpp"
#include "console/form.hpp"
#include "console/layout.hpp"
#include "pairgate/toll/v1/operator.pb.h"
#include "protocol/link.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::console {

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

inline std::string case_url(std::uint64_t id) { return "/case?id=" + std::to_string(id); }

inline Markup account_link(const std::string& name) {
  return link(url_of("/account", {{"name", name}}), written(name));
}

inline Markup plate(const std::string& text) {
  return text.empty() ? Markup() : tag("span", written(text), "plate");
}

// Without the server's address, which is of no help with a mistake.
std::string cause_of(const ServiceError& error);

struct PageRequest {
  const Link& server;
  const http::Request& message;
  const std::string& form_token;
  Seconds console_expire_time = 0;  // of its certificate
  Form query{message.query};
  Form body{message.body};
  v1::GetStatusResponse status{};
  std::vector<v1::PeriodReport> periods{};

  // Fetches the status and the periods.
  void load();

  bool is_post() const { return message.method == "POST"; }
  Seconds now() const { return status.time(); }
  Markup when(Seconds time) const { return moment(time) + below(from_now(time, now())); }

  // With its plots and its zones' outlines, which a list leaves out.
  v1::PeriodReport whole_period(std::uint32_t number) const;

  std::string period_name(std::uint32_t number) const;

  std::uint32_t chosen_period() const { return static_cast<std::uint32_t>(query.number("period")); }

  // Newest first. With `chosen` at 0, it shows "All periods", if that is offered.
  Markup period_choice(std::uint32_t chosen, bool offers_all) const;

  // The currency and its decimals are the same in every period.
  const v1::Tariff& tariff() const {
    return periods.empty() ? v1::Tariff::default_instance() : periods.front().period().tariff();
  }

  // Such as "-1,204.50".
  std::string amount(Money value) const;
  std::string money(Money value) const { return amount(value) + ' ' + tariff().currency(); }

  // A request for the page of a list that the address names.
  template <class Ask>
  Ask paged() const {
    Ask ask;
    ask.set_page_size(rows_per_page);
    ask.set_page_token(query.text("page"));
    return ask;
  }
};

}  // namespace pairgate::toll::console
