// `pairgate verify`.
#include <sched.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/numbers.hpp"
#include "cli/commands.hpp"
#include "cli/verify/pipeline.hpp"
#include "cli/verify/report.hpp"
#include "cmdline/input/hex.hpp"
#include "suites/key_form.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t rows_per_core = 1024;
constexpr std::size_t smallest_batch_rows = 64;
constexpr std::size_t largest_batch_bytes = std::size_t{4} << 20;

struct VerifyOptions {
  std::string file;
  std::string suite;
  std::string key;
  Bytes public_key;
  std::string dst;
  bool local = false;
};

// Where rows are verified.
struct Workers {
  std::size_t count;
  Pipeline::Verify verify;
  std::size_t batch_rows;  // the size that suits them best
  std::string description;
};

// In this process, on every core that it may use.
Workers local_workers() {
  std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  if (cpu_set_t allowed; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = CPU_COUNT(&allowed);
  const auto verifier = std::make_shared<bls::Verifier>();
  return {cores, [verifier](auto items) { return verifier->verify_batch(items); }, rows_per_core,
          std::string(kernel_name()) + " kernel, " + counted(cores, "thread") + " in this process"};
}

Workers server_workers(const Client& client) {
  // The server spreads one call over all its cores. The other calls hide the time on the wire.
  constexpr std::size_t calls_at_once = 3;
  constexpr std::size_t most_cores_to_fill = 8;
  const ServerInfo info = client.server_info();
  return {calls_at_once, [&client](auto items) { return client.verify_batch(items); },
          rows_per_core * std::clamp<std::size_t>(info.threads, 1, most_cores_to_fill),
          info.kernel + " kernel, " + counted(info.threads, "thread") + " on " + client.address()};
}

// One pass over a file. This thread reads it, while the pipeline's threads verify and print.
class VerifyRun {
 public:
  VerifyRun(const GlobalOptions& global, const VerifyOptions& options)
      : public_key_(options.public_key.empty()
                        ? Bytes()
                        : suites::standard_key(suite_in(options.suite), options.public_key)),
        terms_{options.suite, options.key, public_key_, options.dst, !options.local},
        file_(options.file, global.encoding, verify_schema(terms_)) {
    if (!read_row()) throw FileError("there are no rows to verify");
  }

  void verify_all(const Workers& workers, Report& report) {
    Pipeline pipeline(workers.count, workers.verify,
                      [&](const Batch& batch) { report.add(batch); });
    // Rows from a slow pipe are not kept waiting for a full batch.
    file_.source.while_waiting([&] {
      if (pipeline.has_idle_worker()) submit(pipeline);
    });
    std::exception_ptr unreadable;
    try {
      do {
        if (batch_is_full(workers)) submit(pipeline);
      } while (read_row());
    } catch (const FileError&) {
      unreadable = std::current_exception();  // the rows before it still get their verdicts
    }
    file_.source.while_waiting(nullptr);
    submit(pipeline);
    pipeline.finish();
    if (unreadable) std::rethrow_exception(unreadable);
  }

 private:
  bool read_row() {
    if (!file_.next(record_)) return false;
    batch_.add(record_, terms_);
    return true;
  }

  // Batches start small and grow, so that a short file reaches every worker too.
  bool batch_is_full(const Workers& workers) const {
    const std::size_t share = submitted_rows_ / workers.count;
    return batch_.rows.size() >= std::clamp(share, smallest_batch_rows, workers.batch_rows) ||
           batch_.bytes >= largest_batch_bytes;
  }

  void submit(Pipeline& pipeline) {
    if (batch_.rows.empty()) return;
    submitted_rows_ += batch_.rows.size();
    batch_.share_read = file_.source.share_read();
    pipeline.submit(std::exchange(batch_, {}));
  }

  Bytes public_key_;
  VerifyTerms terms_;
  RowFile file_;
  Record record_;
  Batch batch_;
  std::size_t submitted_rows_ = 0;
};

ExitStatus verify_file(const GlobalOptions& global, const VerifyOptions& options) {
  std::optional<Client> client;
  if (!options.local) client.emplace(global.client);
  VerifyRun run(global, options);
  const Workers workers = client ? server_workers(*client) : local_workers();
  Report report(global.json);
  try {
    run.verify_all(workers, report);
  } catch (...) {
    report.summarise(workers.description, /*complete=*/false);
    throw;
  }
  report.summarise(workers.description, /*complete=*/true);
  return report.all_valid() ? ExitStatus::success : ExitStatus::invalid;
}

ExitStatus verify(const GlobalOptions& global, const VerifyOptions& options) {
  return naming_file(options.file, [&] { return verify_file(global, options); });
}

}  // namespace

void add_verify_command(Command program) {
  static VerifyOptions options;
  const Command command =
      program.add("verify", verify, options, "Verify the signatures or proofs in a file");
  add_rows_argument(command, options.file,
                    "public_key (or key_name), message and signature (or proof)");
  const auto take_suite = [](Text name) {
    suite_in(name);
    options.suite = name;
  };
  const Option suite =
      command.parsed("--suite", "SUITE", take_suite,
                     "Every row's suite: a ciphersuite ID, or one of\n" + suite_aliases());
  const Option key = command.text("--key", "NAME", options.key,
                                  "The stored key that must have made every signature or proof");
  const auto take_public_key = [](Text hex) {
    options.public_key = hex_of<std::invalid_argument>("the key", hex);
    if (options.public_key.empty()) throw std::invalid_argument("the key is empty");
  };
  command
      .parsed("--public-key", "HEX", take_public_key,
              "The key that must have made every signature or proof")
      .needs(suite)
      .excludes(key);
  command.text("--dst", "TEXT", options.dst, "Every row's domain tag; no proof is then valid");
  command.flag("--local", options.local, "Verify in this process, with no server").excludes(key);
}

}  // namespace pairgate::cli
