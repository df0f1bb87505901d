// Plots, as SVG that a style sheet sizes and colours.
#pragma once

#include <span>
#include <vector>

#include "html/markup.hpp"

namespace pairgate::html {

// From 0, or a round number below it, to a round number, in about five round steps.
class Axis {
 public:
  explicit Axis(double most, double least = 0, double finest_step = 0);

  // From 0 at its start to 1 at its end.
  double share(double value) const { return (value - step_ * first_) / (step_ * (last_ - first_)); }
  std::vector<double> ticks() const;

 private:
  double step_ = 1;
  int first_ = 0;
  int last_ = 1;
};

// A place is a share of each axis, from 0 to 1, so that text keeps its size at any width. Labels
// lie outside the plot, whose overflow must be visible. A style is a list of CSS classes.
class Plot {
 public:
  struct Point {
    double across;
    double up;
    std::string tip;
  };

  // A rule across the plot, with a label of class "y".
  void y_tick(double up, const std::string& text);
  // `drop` is in pixels.
  void x_label(double across, const std::string& text, int drop = 18);
  void label_above(double across, double up, const std::string& text);
  void bar(const std::string& style, const Point& top_left, double width, double height);
  void curve(const std::string& style, std::span<const Point> points);

  Markup markup(const std::string& description) const;

 private:
  Markup content_;
};

struct Series {
  std::string name;
  std::string style;
};

Markup legend(const std::string& caption, std::span<const Series> series);

}  // namespace pairgate::html
