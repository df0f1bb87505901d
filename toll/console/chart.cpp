#include "console/chart.hpp"

#include <algorithm>
#include <cmath>

#include "base/time.hpp"

namespace pairgate::toll::console {
namespace {

constexpr Seconds most_bars = 62;
constexpr Seconds least_bars = 8;
constexpr Seconds most_labels = 4;

const char* pattern_for(Seconds step) { return step < day ? "%F %R" : "%F"; }

Seconds bar_length(const Chart& chart) {
  const Seconds span = chart.values.rbegin()->first - chart.values.begin()->first;
  for (const Seconds step : {hour, 3 * hour, day}) {
    if (step >= chart.unit && span / step < most_bars) return step;
  }
  return (span / most_bars / day + 1) * day;
}

Chart::Values bars_of(const Chart& chart, Seconds step) {
  const Seconds origin = chart.values.begin()->first / day * day;
  Chart::Values bars;
  for (const auto& [time, values] : chart.values) {
    auto& sums = bars[time - (time - origin) % step];
    sums.resize(chart.series.size());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values.at(i);
  }
  return bars;
}

html::Axis axis_of(const Chart::Values& bars) {
  double most = 0;
  double least = 0;
  for (const auto& [time, values] : bars) {
    double gains = 0;
    double losses = 0;
    for (const auto value : values) (value < 0 ? losses : gains) += static_cast<double>(value);
    most = std::max(most, gains);
    least = std::min(least, losses);
  }
  return html::Axis(most, least, 1);
}

html::Plot plot_of(const Chart& chart, const Chart::Values& bars, Seconds step) {
  const html::Axis axis = axis_of(bars);
  const Seconds first = bars.begin()->first;
  const Seconds count = std::max((bars.rbegin()->first - first) / step + 1, least_bars);
  const auto across = [&](Seconds time, double within) {
    const Seconds slot = (time - first) / step;
    return (static_cast<double>(slot) + within) / static_cast<double>(count);
  };

  html::Plot plot;
  const std::vector<double> ticks = axis.ticks();
  // Decimals that are 0 at every tick would only take room.
  const std::string tick_step = chart.format(std::llround(ticks.at(1) - ticks.at(0)));
  const bool is_whole = tick_step.find_first_not_of(".0", tick_step.find('.')) == std::string::npos;
  for (const double value : ticks) {
    const std::string text = chart.format(std::llround(value));
    plot.y_tick(axis.share(value), is_whole ? text.substr(0, text.find('.')) : text);
  }
  const Seconds stride = (count + most_labels - 1) / most_labels * step;
  for (Seconds time = first; time < first + count * step; time += stride) {
    plot.x_label(across(time, 0.5), utc_time(time, step < day ? "%R" : "%e %b"));
    if (step < day) plot.x_label(across(time, 0.5), utc_time(time, "%e %b"), 33);
  }
  for (const auto& [time, values] : bars) {
    double gains = 0;
    double losses = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == 0) continue;
      const auto value = static_cast<double>(values[i]);
      const double top = value < 0 ? std::exchange(losses, losses + value) : gains += value;
      const std::string tip = utc_time(time, pattern_for(step)) + " · " + chart.series[i].name +
                              ": " + chart.format(values[i]);
      plot.bar(chart.series[i].style, {across(time, 0.12), axis.share(top), tip},
               across(first, 0.76), axis.share(std::abs(value)) - axis.share(0));
    }
  }
  return plot;
}

Markup table_of(const Chart& chart, const Chart::Values& bars, Seconds step) {
  std::vector<Table::Column> columns{{"From"}};
  for (const html::Series& series : chart.series) columns.push_back({series.name, true});
  Table rows(columns);
  for (const auto& [time, values] : bars) {
    std::vector<Markup> cells{moment(time, pattern_for(step))};
    for (const auto value : values) cells.emplace_back(chart.format(value));
    rows.add(cells);
  }
  return rows.markup();
}

}  // namespace

Markup Chart::markup(const std::string& what) const {
  const Seconds step = bar_length(*this);
  const Values bars = bars_of(*this, step);
  const auto is_blank = [](const auto& bar) {
    return std::ranges::count(bar.second, 0) == std::ssize(bar.second);
  };
  if (std::ranges::all_of(bars, is_blank)) return empty_state("None so far", {});
  std::string each = length_text(step);
  if (step == hour || step == day) each = step == hour ? "hour" : "day";
  const std::string description = what + " per " + each;
  return html::legend(description, series) + plot_of(*this, bars, step).markup(description) +
         tag("details", tag("summary", "Show as a table") + table_of(*this, bars, step));
}

}  // namespace pairgate::toll::console
