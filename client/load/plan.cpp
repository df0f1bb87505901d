#include "load/plan.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

using namespace std::chrono_literals;
using std::invalid_argument;

constexpr std::size_t default_corpus_size = 8192;
// Enough single calls for a server to merge them into batches of a good size.
constexpr std::size_t default_signatures_in_flight = 256;
constexpr std::size_t most_in_flight = 100'000;
constexpr std::size_t most_connections = 64;
constexpr std::size_t most_steps = 16;

// A leading zero is refused, so that "1,024" is not taken for a list.
std::optional<std::uint64_t> parse_whole(std::string_view text, std::uint64_t least,
                                         std::uint64_t most) {
  text = trimmed(text);
  const auto number = whole_number(text);
  if (number < least || number > most || (text.size() > 1 && text[0] == '0')) return std::nullopt;
  return number;
}

std::optional<double> parse_decimal(std::string_view text, double least, double most) {
  text = trimmed(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  return std::nullopt;
}

// "0.01" or "1%".
std::optional<double> parse_share(std::string_view text) {
  if (!text.ends_with('%')) return parse_decimal(text, 0, 1);
  const auto hundredths = parse_decimal(text.substr(0, text.size() - 1), 0, 100);
  return hundredths ? std::optional(*hundredths / 100) : std::nullopt;
}

// Nothing if the flag was not given.
template <class T>
std::optional<T> given(const char* flag, const std::string& text, const std::optional<T>& value,
                       const std::string& expected) {
  if (text.empty()) return std::nullopt;
  if (!value) throw invalid_argument(flag + (" takes " + expected + ", not " + excerpt(text)));
  return value;
}

std::optional<std::uint64_t> whole(const char* flag, const std::string& text, std::uint64_t least,
                                   std::uint64_t most) {
  return given(flag, text, parse_whole(text, least, most),
               "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

// A bare number is seconds, and a space may come before a unit.
std::optional<Duration> time(const char* flag, const std::string& text, Duration least) {
  std::string joined = text;
  std::erase(joined, ' ');
  const auto seconds = parse_decimal(text, 0, in_seconds(24h));
  const auto length = seconds ? from_seconds(*seconds) : parse_duration(joined);
  return given(flag, text, length >= least && length <= 24h ? length : std::nullopt,
               "a time such as 500ms, 30s or 2m, from " + time_text(least) + " to 24 h");
}

std::optional<std::vector<std::size_t>> parse_sizes(std::string_view text) {
  std::set<std::size_t> sizes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const auto size = parse_whole(text.substr(start, end - start), 1, max_corpus_size);
    if (!size) return std::nullopt;
    sizes.insert(*size);
    start = end + 1;
  }
  if (sizes.size() > most_steps) return std::nullopt;
  return std::vector(sizes.begin(), sizes.end());
}

std::size_t signatures_needed(std::span<const Step> steps) {
  std::size_t needed = 0;
  for (const Step& step : steps) {
    std::size_t calls = step.in_flight;
    if (step.is_paced()) {
      const double within_timeout = std::ceil(step.rate * in_seconds(step.timeout));
      calls = std::min(calls, static_cast<std::size_t>(within_timeout));
    }
    needed = std::max(needed, step.batch_size == 1 ? calls : step.batch_size);
  }
  return needed;
}

std::optional<Suite> bls_suite(std::string_view name) {
  const std::optional<Suite> suite = parse_suite(name);
  const std::span<const Suite> suites = bls_suites();
  return std::find(suites.begin(), suites.end(), suite) == suites.end() ? std::nullopt : suite;
}

}  // namespace

Plan::Plan(const Options& options)
    : corpus_file_(options.corpus),
      shape_(given("--shape", options.shape, parse_shape(options.shape),
                   "one-key, one-message or distinct")),
      suite_(given("--suite", options.suite, bls_suite(options.suite),
                   "a BLS ciphersuite ID, or an alias such as g1-basic or g2-pop")),
      seed_(whole("--seed", options.seed, 0, UINT32_MAX)),
      corpus_size_(whole("--corpus-size", options.corpus_size, 1, max_corpus_size)),
      connections_(whole("--connections", options.connections, 1, most_connections).value_or(1)),
      bad_share_(given("--bad-share", options.bad_share, parse_share(options.bad_share),
                       "a share from 0 to 1, or from 0% to 100%")
                     .value_or(0)) {
  common_.rate = given("--rate", options.rate, parse_decimal(options.rate, 0.01, 1e6),
                       "calls a second, from 0.01 to 1000000")
                     .value_or(0);
  common_.warmup = time("--warmup", options.warmup, 0s).value_or(1s);
  common_.duration = time("--duration", options.duration, 10ms).value_or(5s);
  common_.timeout = time("--timeout", options.timeout, 1ms).value_or(10s);

  const bool paced = common_.is_paced();
  batch_sizes_ = given("--batch-sizes", options.batch_sizes, parse_sizes(options.batch_sizes),
                       "up to " + std::to_string(most_steps) + " sizes, such as 1,16,1024")
                     .value_or(paced ? std::vector<std::size_t>{1}
                                     : std::vector<std::size_t>{1, 16, 128, 1024});

  if (paced && !options.concurrency.empty())
    throw invalid_argument("give --rate or --concurrency, not both; --max-in-flight bounds a rate");
  if (!paced && !options.max_in_flight.empty())
    throw invalid_argument("--max-in-flight needs --rate; without one, use --concurrency");
  if (paced && common_.rate * in_seconds(common_.duration) < 1)
    throw invalid_argument("at this --rate, --duration is too short for one call");
  const char* flag = paced ? "--max-in-flight" : "--concurrency";
  in_flight_ = whole(flag, paced ? options.max_in_flight : options.concurrency, 1, most_in_flight);
  if (in_flight_ && *in_flight_ < connections_)
    throw invalid_argument(std::string(flag) + " must be at least --connections");
}

std::vector<Step> Plan::steps(const ServerInfo& server) const {
  std::vector<Step> steps;
  for (const std::size_t size : batch_sizes_) {
    if (size > server.limits.max_batch_items) {
      throw invalid_argument("--batch-sizes: " + with_commas(size) +
                             " is past the server's limit of " +
                             counted(server.limits.max_batch_items, "item"));
    }
    // Each of the server's threads has one call to work on, and one waiting.
    const std::size_t busy = std::max({default_signatures_in_flight / size, connections_,
                                       std::min(2 * server.threads, most_in_flight)});
    Step& step = steps.emplace_back(common_);
    step.batch_size = size;
    step.in_flight = in_flight_.value_or(
        step.is_paced() ? std::min(calls_per_connection * connections_, most_in_flight) : busy);
  }
  return steps;
}

Recipe Plan::recipe(std::span<const Step> steps) const {
  const Recipe usual;
  return {shape_.value_or(usual.shape), suite_.value_or(usual.suite),
          static_cast<std::uint32_t>(seed_.value_or(usual.seed)),
          corpus_size_.value_or(std::max(default_corpus_size, signatures_needed(steps)))};
}

void Plan::check_matches(const Recipe& saved) const {
  const auto check = [&](const char* flag, const auto& asked, auto held, std::string_view text) {
    if (!asked || *asked == held) return;
    throw invalid_argument(corpus_file_ + ": the corpus was made with " + flag + ' ' +
                           std::string(text) + "; leave " + flag + " out, or name a new file");
  };
  check("--shape", shape_, saved.shape, shape_name(saved.shape));
  check("--suite", suite_, saved.suite, suite_alias(saved.suite));
  check("--seed", seed_, saved.seed, std::to_string(saved.seed));
  check("--corpus-size", corpus_size_, saved.size, std::to_string(saved.size));
}

void check_large_enough(const Recipe& recipe, std::span<const Step> steps) {
  const std::size_t needed = signatures_needed(steps);
  if (recipe.size >= needed) return;
  throw invalid_argument("a corpus of " + counted(recipe.size, "signature") +
                         " would repeat within a batch, or among the single calls in flight; make "
                         "one with --corpus-size " +
                         std::to_string(needed) + " or more");
}

}  // namespace pairgate::load
