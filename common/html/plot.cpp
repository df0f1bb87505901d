#include "html/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pairgate::html {
namespace {

// More than these would overlap.
constexpr std::size_t most_large_dots = 24;

std::string percent(double share) { return fmt::format("{:f}%", 100 * share); }

Markup text_at(double across, const std::string& y, int drop, const std::string& text) {
  return element("text", {{"x", percent(across)}, {"y", y}, {"dy", std::to_string(drop)}}, text);
}

}  // namespace

Axis::Axis(double most, double least, double finest_step) {
  most = most > least ? most : least + 1;
  const double range = std::max(most - least, 5 * finest_step);
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {10, 5, 2, 1}) {
    if (5 * factor * power >= range) step_ = factor * power;
  }
  first_ = static_cast<int>(std::floor(least / step_));
  last_ = static_cast<int>(std::ceil(most / step_));
}

std::vector<double> Axis::ticks() const {
  std::vector<double> values;
  for (int i = first_; i <= last_; ++i) values.push_back(i * step_);
  return values;
}

void Plot::y_tick(double up, const std::string& text) {
  const std::string y = percent(1 - up);
  content_ += element("line", {{"x2", "100%"}, {"y1", y}, {"y2", y}}) +
              element("text", {{"class", "y"}, {"x", "-8"}, {"y", y}, {"dy", "4"}}, text);
}

void Plot::x_label(double across, const std::string& text, int drop) {
  content_ += text_at(across, "100%", drop, text);
}

void Plot::label_above(double across, double up, const std::string& text) {
  content_ += text_at(across, percent(1 - up), -5, text);
}

void Plot::bar(const std::string& style, const Point& top_left, double width, double height) {
  content_ += element("rect",
                      {{"class", style},
                       {"x", percent(top_left.across)},
                       {"y", percent(1 - top_left.up)},
                       {"width", percent(width)},
                       {"height", percent(height)}},
                      tag("title", top_left.tip));
}

void Plot::curve(const std::string& style, std::span<const Point> points) {
  const char* radius = points.size() > most_large_dots ? "1" : "3";
  std::string path;
  Markup dots;
  for (const auto& [across, up, tip] : points) {
    path += fmt::format("{:.2f},{:.2f} ", 100 * across, 100 * (1 - up));
    dots += element("circle", {{"cx", percent(across)}, {"cy", percent(1 - up)}, {"r", radius}},
                    tag("title", tip));
  }
  // A polyline takes no percentages, so it is stretched.
  const Markup line =
      element("svg", {{"viewBox", "0 0 100 100"}, {"preserveAspectRatio", "none"}},
              element("polyline", {{"points", path}, {"vector-effect", "non-scaling-stroke"}}));
  content_ += tag("g", line + dots, style.c_str());
}

Markup Plot::markup(const std::string& description) const {
  return tag("div", element("svg", {{"role", "img"}, {"aria-label", description}}, content_),
             "plot");
}

Markup legend(const std::string& caption, std::span<const Series> series) {
  Markup entries = tag("span", caption, "soft");
  for (const auto& [name, style] : series)
    entries += tag("span", tag("i", {}, style.c_str()) + name);
  return tag("p", entries, "legend");
}

}  // namespace pairgate::html
