// A run's results, for people and for programs.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "cmdline/errors.hpp"
#include "load/corpus.hpp"
#include "load/result.hpp"
#include "pairgate/client.hpp"

namespace pairgate::load {

struct Report {
  std::string address;
  ServerInfo server;
  Recipe corpus;
  std::size_t bad_signatures = 0;  // in the corpus
  std::size_t connections = 1;
  Step common;  // all but the batch size and the concurrency
  std::vector<Result> results;
};

struct Percentile {
  const char* label;
  const char* field;
  unsigned thousandths;
};

inline constexpr std::array percentiles{
    Percentile{"p50", "p50", 500}, Percentile{"p99", "p99", 990}, Percentile{"p99.9", "p99_9", 999},
    Percentile{"max", "max", 1000}};

cmdline::ExitStatus exit_status(const Report& report);

// For example "12.3 ms" or "5 s".
std::string time_text(Duration time);

// The wording that the formats share. It is safe on a terminal, but is not HTML.
std::vector<std::pair<const char*, std::string>> settings(const Report& report);
std::vector<std::string> headings();
std::vector<std::string> cells(const Result& result);
// Whatever a reader must know before trusting the figures.
std::vector<std::string> notes(const Result& result);
std::string conclusion(const Report& report);

// A table is written in three parts, so that each row shows as its step ends.
std::string table_head(const Report& report);
std::string table_row(const Result& result);
std::string table_foot(const Report& report);

std::string json_row(const Report& report, const Result& result);

std::string html_page(const Report& report);

}  // namespace pairgate::load
