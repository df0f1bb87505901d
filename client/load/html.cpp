#include "base/text.hpp"
#include "load/plots.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

constexpr std::string_view opening = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Pairgate load report</title>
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
dt, small { color: var(--soft) }
dd { margin: 0 }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .6rem; text-align: right; white-space: nowrap;
         border-bottom: 1px solid var(--rule) }
tr > :first-child { position: sticky; left: 0; background: var(--paper); font-weight: 600 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(21rem, 100%), 1fr));
         gap: 0 2rem }
svg { display: block; width: 100%; max-width: 34rem }
text { font-size: 12px; fill: var(--soft) }
line { stroke: var(--rule) }
rect, circle { fill: var(--series) }
polyline { fill: none; stroke: var(--series); stroke-width: 2; stroke-linejoin: round }
.dashed polyline { stroke-dasharray: 5 3 }
.legend { display: flex; flex-wrap: wrap; gap: 0 .9rem; font-size: .85rem }
.legend i { display: inline-block; width: 1.1rem; margin-right: .3rem; vertical-align: middle;
            border-top: 3px solid var(--series) }
.legend .dashed { border-top-style: dashed }
.s0 { --series: #2f7ed8 } .s1 { --series: #e08a00 } .s2 { --series: #1a9e77 }
.s3 { --series: #c65fa5 } .s4 { --series: #d4502a } .s5 { --series: #7f6bd6 }
.s6 { --series: #4fb3cf } .s7 { --series: #8a8f45 }
</style>
</head>
)";

Markup setting_list(const Report& report) {
  Markup entries;
  for (const auto& [label, value] : settings(report))
    entries += element("dt", {}, label) + element("dd", {}, value);
  return element("dl", {}, entries);
}

Markup row(const char* kind, const std::vector<std::string>& texts) {
  Markup all;
  for (const std::string& text : texts) all += element(kind, {}, text);
  return element("tr", {}, all) + "\n";
}

Markup table(const Report& report) {
  Markup rows;
  for (const Result& result : report.results) rows += row("td", cells(result));
  const Markup parts = element("thead", {}, row("th", headings())) + element("tbody", {}, rows);
  return element("div", {{"class", "wide"}, {"tabindex", "0"}}, element("table", {}, parts));
}

Markup note_list(const Report& report) {
  Markup entries;
  for (const Result& result : report.results) {
    const std::string batch = "Batch " + with_commas(result.step.batch_size) + ": ";
    for (const std::string& note : notes(result))
      entries += element("li", {}, element("b", {}, batch) + note) + "\n";
  }
  return entries.source().empty() ? entries : element("ul", {}, entries);
}

Markup legend(const Report& report) {
  Markup entries = element("span", {}, "Batch size");
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    entries += element("span", {},
                       element("i", {{"class", series_class(i)}}, {}) +
                           with_commas(report.results[i].step.batch_size));
  }
  return element("div", {{"class", "legend"}}, entries);
}

Markup section(const char* title, const std::string& unit, const Markup& content) {
  return element("section", {}, element("h2", {}, title) + element("small", {}, unit) + content) +
         "\n";
}

Markup plots(const Report& report) {
  const std::string throughput = "Signatures judged a second";
  const std::string latency = report.common.is_paced() ? "From the intended send time; log scale"
                                                       : "For each call; log scale";
  return element("div", {{"class", "plots"}},
                 section("Throughput by batch size", throughput, throughput_plot(report.results)) +
                     section("Latency", latency, latency_plot(report.results) + legend(report)) +
                     section("Throughput over time", throughput,
                             timeline_plot(report.results) + legend(report)));
}

}  // namespace

std::string html_page(const Report& report) {
  const bool passed = exit_status(report) == cmdline::ExitStatus::success;
  const Markup body = element("h1", {}, "Pairgate load report") +
                      element("p", {{"class", passed ? "good" : "bad"}}, conclusion(report)) +
                      setting_list(report) + table(report) + note_list(report) + plots(report);
  return std::string(opening) + element("body", {}, body).source() + "\n</html>\n";
}

}  // namespace pairgate::load
