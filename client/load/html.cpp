// The report as a page that stands alone.
#include <algorithm>
#include <cmath>
#include <span>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "html/layout.hpp"
#include "html/plot.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

using html::Markup;
using html::Plot;
using html::tag;

constexpr const char* title = "Pairgate load report";
constexpr const char* head = R"(
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --soft: #57606a; --rule: #d8dee4 }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e6eaee; --soft: #a0aab4; --rule: #363e47 }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 76rem; margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem }
h2 { font-size: 1.05rem; margin: 2rem 0 .3rem }
.good, .bad { padding: .6rem .9rem; font-weight: 600; border-left: 4px solid }
.good { border-color: #2a9d5c; background: #2a9d5c20 }
.bad { border-color: #d9363e; background: #d9363e20 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1rem }
dl > div { display: contents }
dt, small { color: var(--soft) }
dd { margin: 0 }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .6rem; text-align: right; white-space: nowrap;
         border-bottom: 1px solid var(--rule) }
tr > :first-child { position: sticky; left: 0; background: var(--paper); font-weight: 600 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(21rem, 100%), 1fr));
         gap: 0 2rem }
.plot { max-width: 30rem; padding: 18px 16px 42px 56px }
.plot > svg { display: block; width: 100%; aspect-ratio: 3 / 2 }
svg { overflow: visible }
text { font-size: 12px; fill: var(--soft); text-anchor: middle }
text.y { text-anchor: end }
line { stroke: var(--rule) }
rect, circle { fill: var(--series) }
polyline { fill: none; stroke: var(--series); stroke-width: 2; stroke-linejoin: round }
.dashed polyline { stroke-dasharray: 5 3 }
.legend { display: flex; flex-wrap: wrap; gap: 0 .9rem; margin: 0; font-size: .85rem }
.legend i { display: inline-block; width: 1.1rem; margin-right: .3rem; vertical-align: middle;
            border-top: 3px solid var(--series) }
.legend .dashed { border-top-style: dashed }
.s0 { --series: #2f7ed8 } .s1 { --series: #e08a00 } .s2 { --series: #1a9e77 }
.s3 { --series: #c65fa5 } .s4 { --series: #d4502a } .s5 { --series: #7f6bd6 }
.s6 { --series: #4fb3cf } .s7 { --series: #8a8f45 }
</style>
)";

constexpr std::size_t colours = 8;
// More than these would overlap.
constexpr std::size_t most_bar_labels = 7;
constexpr double widest_bar = 0.18;

// The CSS classes that give a step the same look in every plot.
std::string style_of(std::size_t step) {
  return 's' + std::to_string(step % colours) + (step < colours ? "" : " dashed");
}

double middle_of(std::size_t slot, std::size_t slots) {
  return (static_cast<double>(slot) + 0.5) / static_cast<double>(slots);
}

Plot plot_on(const html::Axis& axis) {
  Plot plot;
  for (const double value : axis.ticks()) plot.y_tick(axis.share(value), figure(value));
  return plot;
}

Markup titled(Plot plot, const char* description, const char* x_title) {
  plot.x_label(0.5, x_title, 37);
  return plot.markup(description);
}

Markup legend(std::span<const Result> results) {
  std::vector<html::Series> series;
  for (const Result& result : results)
    series.push_back({with_commas(result.step.batch_size), style_of(series.size())});
  return html::legend("Batch size", series);
}

std::string tip(const Result& result, const std::string& value) {
  return "batch " + with_commas(result.step.batch_size) + ": " + value;
}

Markup throughput_plot(std::span<const Result> results) {
  double most = 0;
  for (const Result& result : results) most = std::max(most, result.signatures_per_second());
  const html::Axis axis(most);
  Plot plot = plot_on(axis);
  const std::size_t count = results.size();
  const std::size_t label_every = (count + most_bar_labels - 1) / most_bar_labels;
  for (std::size_t i = 0; i < count; ++i) {
    const double rate = results[i].signatures_per_second();
    const double across = middle_of(i, count);
    const double width = std::min(widest_bar, 0.7 / static_cast<double>(count));
    const double up = axis.share(rate);
    plot.bar(style_of(i), {across - width / 2, up, tip(results[i], figure(rate))}, width, up);
    if (label_every == 1) plot.label_above(across, up, figure(rate));
    if (i % label_every == 0) plot.x_label(across, with_commas(results[i].step.batch_size));
  }
  return titled(plot, "Signatures a second at each batch size", "batch size");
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

  Plot plot;
  for (int power = low; power <= high; ++power)
    plot.y_tick(share(power), time_text(from_seconds(std::pow(10, power))));
  for (std::size_t p = 0; p < percentiles.size(); ++p)
    plot.x_label(middle_of(p, percentiles.size()), percentiles[p].label);
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<Plot::Point> points;
    for (std::size_t p = 0; p < percentiles.size(); ++p) {
      const auto time = results[i].latency.percentile(percentiles[p].thousandths);
      if (!time) continue;
      points.push_back({middle_of(p, percentiles.size()), share(std::log10(in_seconds(*time))),
                        tip(results[i], time_text(*time))});
    }
    plot.curve(style_of(i), points);
  }
  return titled(plot, "Latency percentiles at each batch size", "percentile") + legend(results);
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
  Plot plot = plot_on(rates);
  for (const double time : times.ticks()) plot.x_label(times.share(time), figure(time));
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::vector<Plot::Point> points;
    for (const double rate : results[i].signatures_per_second_over_time()) {
      const double time = middle_of(points.size(), 1) * in_seconds(results[i].interval);
      points.push_back({times.share(time), rates.share(rate), tip(results[i], figure(rate))});
    }
    plot.curve(style_of(i), points);
  }
  return titled(plot, "Signatures a second during each step", "seconds after the warm-up") +
         legend(results);
}

Markup table(const Report& report) {
  std::vector<html::Table::Column> columns;
  for (const std::string& heading : headings()) columns.push_back({heading, true});
  html::Table rows(columns);
  for (const Result& result : report.results) {
    const std::vector<std::string> row = cells(result);
    rows.add({row.begin(), row.end()});
  }
  return html::element("div", {{"class", "wide"}, {"tabindex", "0"}}, rows.markup());
}

Markup note_list(const Report& report) {
  Markup entries;
  for (const Result& result : report.results) {
    const std::string batch = "Batch " + with_commas(result.step.batch_size) + ": ";
    for (const std::string& note : notes(result))
      entries += tag("li", tag("b", batch) + note) + "\n";
  }
  return entries.empty() ? entries : tag("ul", entries);
}

Markup section(const char* name, const std::string& unit, const Markup& content) {
  return tag("section", tag("h2", name) + tag("small", unit) + content) + "\n";
}

Markup plots(const Report& report) {
  const std::string throughput = "Signatures judged a second";
  const std::string latency = report.common.is_paced() ? "From the intended send time; log scale"
                                                       : "For each call; log scale";
  return tag("div",
             section("Throughput by batch size", throughput, throughput_plot(report.results)) +
                 section("Latency", latency, latency_plot(report.results)) +
                 section("Throughput over time", throughput, timeline_plot(report.results)),
             "plots");
}

}  // namespace

std::string html_page(const Report& report) {
  const bool passed = exit_status(report) == cmdline::ExitStatus::success;
  const auto asked = settings(report);
  return html::document(head, title,
                        tag("h1", title) + tag("p", conclusion(report), passed ? "good" : "bad") +
                            html::facts({asked.begin(), asked.end()}) + table(report) +
                            note_list(report) + plots(report));
}

}  // namespace pairgate::load
