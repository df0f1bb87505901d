#include "load/plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "html/axis.hpp"
#include "load/numbers.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

// About as wide as a phone, so that the text is readable there.
constexpr int width = 380;
constexpr int height = 260;
constexpr double left = 56;
constexpr double right = width - 16;
constexpr double top = 18;
constexpr double bottom = height - 42;
constexpr std::size_t colours = 8;
// More than these would overlap.
constexpr std::size_t most_bar_labels = 7;
constexpr std::size_t most_dots = 24;

// Plots place things by their share of each axis, from 0 to 1.
struct Point {
  double across;
  double up;
  std::string tip;
};

std::string pixels(double value) { return std::to_string(std::lround(value)); }
double x_at(double across) { return left + across * (right - left); }
double y_at(double up) { return bottom - up * (bottom - top); }

double middle_of(std::size_t slot, std::size_t slots) {
  return (static_cast<double>(slot) + 0.5) / static_cast<double>(slots);
}

Markup label(double x, double y, const char* anchor, const std::string& text) {
  return element("text", {{"x", pixels(x)}, {"y", pixels(y)}, {"text-anchor", anchor}}, text);
}

Markup x_tick(double across, const std::string& text) {
  return label(x_at(across), bottom + 17, "middle", text);
}

Markup y_tick(double up, const std::string& text) {
  const std::string y = pixels(y_at(up));
  return element("line", {{"x1", pixels(left)}, {"x2", pixels(right)}, {"y1", y}, {"y2", y}}, {}) +
         label(left - 6, y_at(up) + 4, "end", text);
}

Markup ticks(const html::Axis& axis, Markup (*tick)(double, const std::string&)) {
  Markup all;
  for (const double value : axis.ticks()) all += tick(axis.share(value), figure(value));
  return all;
}

Markup curve(std::size_t step, const std::vector<Point>& points) {
  std::string path;
  Markup dots;
  for (const Point& point : points) {
    const std::string x = pixels(x_at(point.across));
    const std::string y = pixels(y_at(point.up));
    path.append(x).append(",").append(y).append(" ");
    dots += element("circle", {{"cx", x}, {"cy", y}, {"r", points.size() > most_dots ? "1" : "3"}},
                    element("title", {}, point.tip));
  }
  return element("g", {{"class", series_class(step)}},
                 element("polyline", {{"points", path}}, {}) + dots);
}

Markup plot(const char* description, const char* x_title, const Markup& content) {
  return element("svg",
                 {{"viewBox", "0 0 " + pixels(width) + ' ' + pixels(height)},
                  {"role", "img"},
                  {"aria-label", description}},
                 content + label(x_at(0.5), height - 5, "middle", x_title));
}

std::string tip(const Result& result, const std::string& value) {
  return "batch " + with_commas(result.step.batch_size) + ": " + value;
}

}  // namespace

std::string series_class(std::size_t step) {
  return 's' + std::to_string(step % colours) + (step < colours ? "" : " dashed");
}

Markup throughput_plot(std::span<const Result> results) {
  double most = 0;
  for (const Result& result : results) most = std::max(most, result.signatures_per_second());
  const html::Axis axis(most);
  Markup content = ticks(axis, y_tick);
  const std::size_t count = results.size();
  const std::size_t label_every = (count + most_bar_labels - 1) / most_bar_labels;
  for (std::size_t i = 0; i < count; ++i) {
    const double rate = results[i].signatures_per_second();
    const double across = middle_of(i, count);
    const double bar = std::min(56.0, 0.7 * (right - left) / static_cast<double>(count));
    const double y = std::round(y_at(axis.share(rate)));
    content += element("rect",
                       {{"class", series_class(i)},
                        {"x", pixels(x_at(across) - bar / 2)},
                        {"y", pixels(y)},
                        {"width", pixels(bar)},
                        {"height", pixels(bottom - y)}},
                       element("title", {}, tip(results[i], figure(rate))));
    if (label_every == 1) content += label(x_at(across), y - 5, "middle", figure(rate));
    if (i % label_every == 0) content += x_tick(across, with_commas(results[i].step.batch_size));
  }
  return plot("Signatures a second at each batch size", "batch size", content);
}

Markup latency_plot(std::span<const Result> results) {
  // The axis runs over whole powers of ten, in seconds.
  std::vector<double> powers;
  for (const Result& result : results) {
    for (const Percentile& percentile : percentiles) {
      if (const auto time = result.latency.percentile(percentile.thousandths))
        powers.push_back(std::log10(in_seconds(*time)));
    }
  }
  if (powers.empty()) powers.push_back(-3);
  const auto [least, most] = std::minmax_element(powers.begin(), powers.end());
  const int low = static_cast<int>(std::floor(*least));
  const int high = static_cast<int>(std::floor(*most)) + 1;
  const auto share = [&](double power) { return (power - low) / (high - low); };

  Markup content;
  for (int power = low; power <= high; ++power)
    content += y_tick(share(power), time_text(from_seconds(std::pow(10, power))));
  for (std::size_t p = 0; p < percentiles.size(); ++p)
    content += x_tick(middle_of(p, percentiles.size()), percentiles[p].label);
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<Point> points;
    for (std::size_t p = 0; p < percentiles.size(); ++p) {
      const auto time = results[i].latency.percentile(percentiles[p].thousandths);
      if (!time) continue;
      points.push_back({middle_of(p, percentiles.size()), share(std::log10(in_seconds(*time))),
                        tip(results[i], time_text(*time))});
    }
    content += curve(i, points);
  }
  return plot("Latency percentiles at each batch size", "percentile", content);
}

Markup timeline_plot(std::span<const Result> results) {
  double most = 0;
  Duration longest{};
  for (const Result& result : results) {
    longest = std::max(longest, result.measured);
    for (const double rate : result.signatures_per_second_over_time()) most = std::max(most, rate);
  }
  const html::Axis rates(most);
  const html::Axis times(in_seconds(longest));
  Markup content = ticks(rates, y_tick) + ticks(times, x_tick);
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<Point> points;
    for (const double rate : results[i].signatures_per_second_over_time()) {
      const double time = middle_of(points.size(), 1) * in_seconds(results[i].interval);
      points.push_back({times.share(time), rates.share(rate), tip(results[i], figure(rate))});
    }
    content += curve(i, points);
  }
  return plot("Signatures a second during each step", "seconds after the warm-up", content);
}

}  // namespace pairgate::load
