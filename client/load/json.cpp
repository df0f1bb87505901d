#include <cmath>

#include "base/json.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

constexpr int report_version = 1;

double rounded(double value) { return std::round(value * 1e3) / 1e3; }
double in_milliseconds(Duration time) { return rounded(in_seconds(time) * 1e3); }

Json latency(const Result& result) {
  Json times;
  for (const Percentile& percentile : percentiles) {
    const auto time = result.latency.percentile(percentile.thousandths);
    times[percentile.field] = time ? Json(in_milliseconds(*time)) : Json();
  }
  return times;
}

Json failures(const Result& result) {
  Json list = Json::array();
  for (const auto& [reason, failed] : result.failures) {
    list.push_back({{"reason", reason},
                    {"code", failed.code},
                    {"calls", failed.calls},
                    {"with_retry_hint", failed.with_retry_hint}});
  }
  return list;
}

Json timeline(const Result& result) {
  Json rates = Json::array();
  for (const double rate : result.signatures_per_second_over_time()) rates.push_back(rounded(rate));
  return {{"interval_seconds", in_seconds(result.interval)}, {"signatures_per_second", rates}};
}

}  // namespace

std::string json_row(const Report& report, const Result& result) {
  const Step& step = result.step;
  const Json line{{"report_version", report_version},
                  {"batch_size", step.batch_size},
                  {"signatures_per_second", rounded(result.signatures_per_second())},
                  {"calls_per_second", rounded(result.calls_per_second())},
                  {"latency_ms", latency(result)},
                  {"wrong_verdicts", result.wrong_verdicts},
                  {"calls",
                   {{"answered", result.answered_calls()},
                    {"failed", result.failed_calls()},
                    {"unsent", result.unsent_calls}}},
                  {"failures", failures(result)},
                  {"seconds", rounded(in_seconds(result.measured))},
                  {"interrupted", result.interrupted},
                  {"generator",
                   {{"fell_behind", result.fell_behind()},
                    {"late_calls", result.late_calls},
                    {"held_calls", result.held_calls},
                    {"max_lag_ms", in_milliseconds(result.max_lag)},
                    {"busiest_thread", rounded(result.busiest_thread)}}},
                  {"timeline", timeline(result)},
                  {"load",
                   {{"rate", step.is_paced() ? Json(step.rate) : Json()},
                    {"in_flight", step.in_flight},
                    {"connections", report.connections},
                    {"warmup_seconds", in_seconds(step.warmup)},
                    {"timeout_seconds", in_seconds(step.timeout)}}},
                  {"corpus",
                   {{"shape", shape_name(report.corpus.shape)},
                    {"suite", suite_alias(report.corpus.suite)},
                    {"seed", report.corpus.seed},
                    {"size", report.corpus.size},
                    {"bad_signatures", report.bad_signatures}}},
                  {"server",
                   {{"address", report.address},
                    {"version", report.server.version},
                    {"kernel", report.server.kernel},
                    {"threads", report.server.threads}}},
                  {"notes", notes(result)}};
  return json_line(line);
}

}  // namespace pairgate::load
