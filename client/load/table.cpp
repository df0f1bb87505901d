#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

constexpr std::size_t narrowest_column = 7;

std::string aligned(const std::vector<std::string>& row) {
  const std::vector<std::string> names = headings();
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i)
    line += fmt::format("{}{:>{}}", i == 0 ? "" : "  ", row[i],
                        std::max(narrowest_column, names[i].size()));
  return line + '\n';
}

}  // namespace

std::string table_head(const Report& report) {
  std::string text;
  for (const auto& [label, value] : settings(report)) text += fmt::format("{:8}{}\n", label, value);
  return text + '\n' + aligned(headings());
}

std::string table_row(const Result& result) { return aligned(cells(result)); }

std::string table_foot(const Report& report) {
  std::string text = "\n";
  for (const Result& result : report.results) {
    for (const std::string& note : notes(result))
      text += "Batch " + with_commas(result.step.batch_size) + ": " + note + '\n';
  }
  return text + conclusion(report) + '\n';
}

}  // namespace pairgate::load
