// Stacked bars over time.
#pragma once

#include <functional>
#include <map>

#include "console/layout.hpp"
#include "html/plot.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll::console {

struct Chart {
  using Values = std::map<Seconds, std::vector<std::int64_t>>;

  Seconds unit;  // the time that a value is for: an hour or a day
  std::vector<html::Series> series;
  std::function<std::string(std::int64_t)> format;
  Values values{};  // one for each series

  // The plot, and its figures as a table. It needs a value.
  Markup markup(const std::string& what) const;
};

}  // namespace pairgate::toll::console
