// Stacked bars over time. Places are in per cent, so that the text keeps its size at any width.
#pragma once

#include <algorithm>
#include <map>

#include "console/layout.hpp"
#include "html/axis.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll::console {

class Chart {
 public:
  struct Series {
    const char* name;
    const char* style;
  };
  using Format = std::function<std::string(std::int64_t)>;

  // The values are for each `unit` of time, which is an hour or a day.
  Chart(Seconds unit, std::vector<Series> series, Format format)
      : unit_(unit), series_(std::move(series)), format_(std::move(format)) {}

  void add(Seconds time, std::vector<std::int64_t> values) { values_[time] = std::move(values); }

  // The plot, and its figures as a table. It needs a value.
  Markup markup(const std::string& what) const {
    const Seconds step = bar_length();
    const Bars bars = bars_of(step);
    std::string each = length_text(step);
    if (step == hour || step == day) each = step == hour ? "hour" : "day";
    const std::string description = what + " per " + each;
    Markup legend = tag("span", description, "soft");
    for (const Series& series : series_)
      legend += tag("span", tag("i", {}, series.style) + series.name);
    const Markup plot =
        element("svg", {{"role", "img"}, {"aria-label", description}}, drawing(bars, step));
    const auto is_blank = [](const auto& bar) {
      return std::ranges::count(bar.second, 0) == std::ssize(bar.second);
    };
    if (std::ranges::all_of(bars, is_blank)) return empty_state("None so far", {});
    return tag("p", legend, "legend") + tag("div", plot, "plot") +
           tag("details", tag("summary", "Show as a table") + table(bars, step));
  }

 private:
  using Bars = std::map<Seconds, std::vector<std::int64_t>>;

  static constexpr Seconds most_bars = 62;
  static constexpr Seconds least_bars = 8;
  static constexpr Seconds most_labels = 4;

  static std::string percent(double share) { return std::to_string(100 * share) + '%'; }
  static const char* pattern(Seconds step) { return step < day ? "%F %R" : "%F"; }

  Seconds bar_length() const {
    const Seconds span = values_.rbegin()->first - values_.begin()->first;
    for (const Seconds step : {hour, 3 * hour, day}) {
      if (step >= unit_ && span / step < most_bars) return step;
    }
    return (span / most_bars / day + 1) * day;
  }

  Bars bars_of(Seconds step) const {
    const Seconds origin = values_.begin()->first / day * day;
    Bars bars;
    for (const auto& [time, values] : values_) {
      auto& sums = bars[time - (time - origin) % step];
      sums.resize(series_.size());
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values.at(i);
    }
    return bars;
  }

  static html::Axis axis_of(const Bars& bars) {
    double most = 0;
    double least = 0;
    for (const auto& [time, values] : bars) {
      double above = 0;
      double below = 0;
      for (const auto value : values) (value < 0 ? below : above) += static_cast<double>(value);
      most = std::max(most, above);
      least = std::min(least, below);
    }
    return html::Axis(most, least, 1);
  }

  Markup drawing(const Bars& bars, Seconds step) const {
    const html::Axis axis = axis_of(bars);
    const auto down = [&](double value) { return percent(1 - axis.share(value)); };
    const Seconds first = bars.begin()->first;
    const Seconds count = std::max((bars.rbegin()->first - first) / step + 1, least_bars);
    const auto across = [&](Seconds time, double within) {
      const Seconds slot = (time - first) / step;
      return percent((static_cast<double>(slot) + within) / static_cast<double>(count));
    };

    Markup all;
    const std::vector<double> ticks = axis.ticks();
    // Decimals that are 0 at every tick would only take room.
    const std::string tick_step = format_(std::llround(ticks.at(1) - ticks.at(0)));
    const bool is_whole =
        tick_step.find_first_not_of(".0", tick_step.find('.')) == std::string::npos;
    for (const double value : ticks) {
      const std::string text = format_(std::llround(value));
      const std::string y = down(value);
      all += element("line", {{"x2", "100%"}, {"y1", y}, {"y2", y}}, {}) +
             element("text", {{"class", "y"}, {"x", "-8"}, {"y", y}, {"dy", "4"}},
                     is_whole ? text.substr(0, text.find('.')) : text);
    }
    const Seconds stride = (count + most_labels - 1) / most_labels * step;
    for (Seconds time = first; time < first + count * step; time += stride) {
      const auto label = [&](const char* drop, const char* shape) {
        return element("text", {{"x", across(time, 0.5)}, {"y", "100%"}, {"dy", drop}},
                       time_text(time, shape));
      };
      all += step < day ? label("18", "%R") + label("33", "%e %b") : label("18", "%e %b");
    }
    for (const auto& [time, values] : bars) {
      double above = 0;
      double below = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] == 0) continue;
        const auto value = static_cast<double>(values[i]);
        const double top = value < 0 ? std::exchange(below, below + value) : above += value;
        const std::string tip =
            time_text(time, pattern(step)) + " · " + series_[i].name + ": " + format_(values[i]);
        all += element("rect",
                       {{"class", series_[i].style},
                        {"x", across(time, 0.12)},
                        {"y", down(top)},
                        {"width", across(first, 0.76)},
                        {"height", percent(axis.share(std::abs(value)) - axis.share(0))}},
                       tag("title", tip));
      }
    }
    return all;
  }

  Markup table(const Bars& bars, Seconds step) const {
    std::vector<Table::Column> columns{{"From"}};
    for (const Series& series : series_) columns.push_back({series.name, true});
    Table rows(columns);
    for (const auto& [time, values] : bars) {
      std::vector<Markup> cells{moment(time, pattern(step))};
      for (const auto value : values) cells.emplace_back(format_(value));
      rows.add(cells);
    }
    return rows.markup();
  }

  Seconds unit_;
  std::vector<Series> series_;
  Format format_;
  Bars values_;
};

}  // namespace pairgate::toll::console
