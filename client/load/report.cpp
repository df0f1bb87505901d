#include "load/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace pairgate::load {
namespace {

using Texts = std::vector<std::string>;

// Below this, one call more or less moves the throughput by over 5%.
constexpr std::uint64_t calls_for_throughput = 20;

std::string percent(std::uint64_t part, std::uint64_t whole) {
  const auto all = static_cast<double>(std::max({part, whole, std::uint64_t{1}}));
  return figure(100 * static_cast<double>(part) / all) + '%';
}

std::string calls_of(const Result& result, std::uint64_t calls) {
  return counted(calls, "call") + " (" + percent(calls, result.due_calls()) + ')';
}

void note_failures(const Result& result, Texts& lines) {
  for (const auto& [reason, failed] : result.failures) {
    std::string line = calls_of(result, failed.calls) + " failed with " + reason;
    if (failed.with_retry_hint > 0)
      line += ", " + with_commas(failed.with_retry_hint) + " with a retry hint";
    lines.push_back(line + (failed.from_load ? "." : ": " + failed.example));
  }
  if (result.is_unserved()) {
    lines.push_back("No call got a verdict" +
                    (result.last_failure.empty() ? "." : ": " + result.last_failure));
  } else if (result.due_calls() > result.answered_calls()) {
    lines.emplace_back("Latency covers only the calls that got verdicts.");
  }
}

void note_generator(const Result& result, Texts& lines) {
  if (result.held_calls > 0) {
    lines.push_back(calls_of(result, result.held_calls) +
                    " had to wait for --max-in-flight, so the server did not see the full rate.");
  }
  if (result.unsent_calls > 0)
    lines.push_back(calls_of(result, result.unsent_calls) +
                    " waited half of --timeout, and were not sent.");
  if (!result.fell_behind()) return;
  std::string line = "The generator fell behind, so the figures may understate the server: ";
  if (result.late_calls > 0) {
    line += calls_of(result, result.late_calls) + " left late, by up to " +
            time_text(result.max_lag) + ", and ";
  }
  lines.push_back(line + "its busiest thread used " + figure(100 * result.busiest_thread) +
                  "% of a core. Give it more cores or more --connections.");
}

void note_samples(const Result& result, Texts& lines) {
  if (result.is_unserved()) return;
  if (result.completed_calls < calls_for_throughput) {
    lines.push_back("Throughput is rough, as it rests on " +
                    counted(result.completed_calls, "call") + '.');
  }
  for (const Percentile& percentile : percentiles) {
    if (result.latency.percentile(percentile.thousandths)) continue;
    lines.push_back("Too few answers for " + std::string(percentile.label) + ", which needs " +
                    with_commas(Histogram::samples_needed(percentile.thousandths)) + '.');
    return;
  }
}

}  // namespace

cmdline::ExitStatus exit_status(const Report& report) {
  cmdline::ExitStatus status = cmdline::ExitStatus::success;
  for (const Result& result : report.results) {
    if (result.wrong_verdicts > 0) return cmdline::ExitStatus::invalid;
    if (result.server_failed()) status = cmdline::ExitStatus::unavailable;
  }
  return status;
}

std::string time_text(Duration time) {
  const double seconds = in_seconds(time);
  return seconds < 0.9995 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

std::vector<std::pair<const char*, std::string>> settings(const Report& report) {
  const ServerInfo& server = report.server;
  const Recipe& corpus = report.corpus;
  const Step& step = report.common;
  return {
      {"Server", printable(report.address + ", version " + server.version + ", " + server.kernel +
                           " kernel, " + counted(server.threads, "thread"))},
      {"Corpus", fmt::format("{}, {}, {}, seed {}, {} bad", counted(corpus.size, "signature"),
                             shape_name(corpus.shape), suite_alias(corpus.suite), corpus.seed,
                             percent(report.bad_signatures, corpus.size))},
      {"Load", (step.is_paced() ? figure(step.rate) + " calls a second" : "fixed concurrency") +
                   ", over " + counted(report.connections, "connection")},
      {"Steps", time_text(step.duration) + " each, after a warm-up of " + time_text(step.warmup) +
                    "; calls time out after " + time_text(step.timeout)}};
}

Texts headings() {
  Texts names{"batch", "in flight", "signatures/s", "calls/s"};
  for (const Percentile& percentile : percentiles) names.emplace_back(percentile.label);
  names.insert(names.end(), {"answered", "failed", "wrong"});
  return names;
}

Texts cells(const Result& result) {
  const Step& step = result.step;
  Texts row{with_commas(step.batch_size),
            (step.is_paced() ? "<=" : "") + with_commas(step.in_flight),
            figure(result.signatures_per_second()), figure(result.calls_per_second())};
  for (const Percentile& percentile : percentiles) {
    const auto time = result.latency.percentile(percentile.thousandths);
    row.push_back(time ? time_text(*time) : "-");
  }
  row.insert(row.end(), {with_commas(result.answered_calls()),
                         with_commas(result.failed_calls() + result.unsent_calls),
                         with_commas(result.wrong_verdicts)});
  return row;
}

Texts notes(const Result& result) {
  Texts lines;
  if (result.wrong_verdicts > 0) {
    lines.push_back("The server gave " + counted(result.wrong_verdicts, "wrong verdict") +
                    ". First, " + result.first_wrong_verdict + '.');
  }
  if (result.interrupted) {
    lines.push_back("Interrupted after " + time_text(result.measured) +
                    ". The calls then in flight are not counted.");
  }
  note_failures(result, lines);
  note_generator(result, lines);
  note_samples(result, lines);
  for (std::string& line : lines) line = printable(line);
  return lines;
}

std::string conclusion(const Report& report) {
  const cmdline::ExitStatus status = exit_status(report);
  if (status == cmdline::ExitStatus::invalid) return "FAILED: the server gave wrong verdicts.";
  if (status == cmdline::ExitStatus::unavailable)
    return "FAILED: the server could not be reached, or did not serve the calls.";
  std::uint64_t due = 0;
  std::uint64_t answered = 0;
  for (const Result& result : report.results) {
    due += result.due_calls();
    answered += result.answered_calls();
  }
  if (due == answered) return "Every verdict was right.";
  return "Every verdict was right, but " + counted(due - answered, "call") + " (" +
         percent(due - answered, due) + ") got none.";
}

}  // namespace pairgate::load
