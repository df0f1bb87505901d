#include "load/command.hpp"

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "load/generator.hpp"
#include "load/plan.hpp"
#include "load/report.hpp"

namespace pairgate::load {
namespace {

namespace fs = std::filesystem;

// While it lives, SIGINT and SIGTERM set a flag, and do not end the process.
class Interruption {
 public:
  Interruption() {
    requested = false;
    old_interrupt_ = std::signal(SIGINT, request);
    old_terminate_ = std::signal(SIGTERM, request);
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() {
    std::signal(SIGINT, old_interrupt_);
    std::signal(SIGTERM, old_terminate_);
  }

  static inline std::atomic<bool> requested;

 private:
  static void request(int /*signal*/) { requested = true; }

  void (*old_interrupt_)(int);
  void (*old_terminate_)(int);
};

void write_file(const std::string& path, std::string_view content, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  file << content;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

bool is_present(const std::string& path) {
  std::error_code unknown;
  return fs::exists(fs::symlink_status(path, unknown));
}

// Leaves the file as it was.
void check_writable(const std::string& path) {
  const bool existed = is_present(path);
  write_file(path, "", std::ios::app);
  if (!existed) fs::remove(path);
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent) ||
         fs::weakly_canonical(fs::absolute(one)) == fs::weakly_canonical(fs::absolute(other));
}

void check_files(const Options& options) {
  if (options.html == "-" || options.corpus == "-")
    throw std::invalid_argument("--html and --corpus take the name of a file, not -");
  if (!options.html.empty()) check_writable(options.html);
  if (options.corpus.empty()) return;
  if (!is_present(options.corpus)) check_writable(options.corpus);
  if (!options.html.empty() && is_same_file(options.html, options.corpus))
    throw std::invalid_argument("--html would overwrite the --corpus file");
}

Corpus new_corpus(const Recipe& recipe, const std::string& path) {
  std::cerr << "Making " + counted(recipe.size, "signature") + "...\n";
  Corpus corpus = make_corpus(recipe);
  if (!path.empty()) save_corpus(corpus, path);
  return corpus;
}

// Every item of a corpus has the same length.
void check_request_size(const Requests& requests, const Step& largest, const ServerInfo& server) {
  const std::size_t bytes = requests.body(0, largest.batch_size).front().size();
  if (bytes <= server.limits.max_request_bytes) return;
  throw std::invalid_argument("--batch-sizes: " + counted(largest.batch_size, "item") + " take " +
                              counted(bytes, "byte") + ", past the server's limit of " +
                              with_commas(server.limits.max_request_bytes));
}

void sweep(Generator& generator, const Requests& requests, std::span<const Step> steps,
           Report& report, const std::function<void(const Result&)>& show) {
  const Interruption interruption;
  for (const Step& step : steps) {
    Result result = generator.run(requests, step, Interruption::requested);
    const bool is_last = result.interrupted || result.is_unserved();
    if (result.measured > Duration::zero() || result.wrong_verdicts > 0)
      show(report.results.emplace_back(std::move(result)));
    if (is_last) break;
  }
  if (report.results.empty()) throw std::runtime_error("interrupted before anything was measured");
}

}  // namespace

cmdline::ExitStatus run(const Options& options, const ClientOptions& client, bool json,
                        const Writer& write) {
  const Plan plan(options);
  check_files(options);
  std::optional<Corpus> saved;
  if (is_present(options.corpus)) {
    saved = read_corpus(options.corpus);
    plan.check_matches(saved->recipe);
  }

  Generator generator(client, plan.connections());
  const std::vector<Step> steps = plan.steps(generator.server());
  const Recipe recipe = saved ? saved->recipe : plan.recipe(steps);
  check_large_enough(recipe, steps);
  if (!saved) saved = new_corpus(recipe, options.corpus);
  const Requests requests(*saved, plan.bad_share());
  saved.reset();
  check_request_size(requests, steps.back(), generator.server());

  Report report{generator.address(), generator.server(), recipe, requests.bad_count(),
                plan.connections(),  steps.front(),      {}};
  if (!json) write(table_head(report));
  sweep(generator, requests, steps, report,
        [&](const Result& result) { write(json ? json_row(report, result) : table_row(result)); });
  if (json) {
    std::cerr << table_foot(report).substr(1);
  } else {
    write(table_foot(report));
  }
  if (!options.html.empty()) write_file(options.html, html_page(report), std::ios::trunc);
  return exit_status(report);
}

}  // namespace pairgate::load
