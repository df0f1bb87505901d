#include <algorithm>
#include <utility>

#include "cli/commands.hpp"
#include "cli/verify/engine.hpp"
#include "cli/verify/report.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t smallest_batch_rows = 64;
constexpr std::size_t largest_batch_bytes = std::size_t{4} << 20;

// One pass over a file. This thread reads it, while the pipeline's threads judge and print.
class VerifyRun {
 public:
  explicit VerifyRun(const VerifyOptions& options)
      : defaults_{options.suite, options.key, !options.local},
        source_(options.file),
        text_(source_),
        records_(open_records(text_, verify_schema(defaults_))) {
    if (!read_row()) throw FileError("there are no rows to verify");
  }

  void judge_all(const Engine& engine, Report& report) {
    Pipeline pipeline(engine.judges, [&](const Batch& batch) { report.add(batch); });
    // Rows from a slow pipe are not kept waiting for a full batch.
    source_.while_waiting([&] {
      if (pipeline.has_idle_judge()) submit(pipeline);
    });
    std::exception_ptr unreadable;
    try {
      do {
        if (batch_is_full(engine)) submit(pipeline);
      } while (read_row());
    } catch (const FileError&) {
      unreadable = std::current_exception();  // the rows before it still get their verdicts
    }
    source_.while_waiting(nullptr);
    submit(pipeline);
    pipeline.finish();
    if (unreadable) std::rethrow_exception(unreadable);
  }

 private:
  bool read_row() {
    if (!records_->next(record_)) return false;
    batch_.add(record_, defaults_);
    return true;
  }

  // Batches start small and grow, so that a short file reaches every judge too.
  bool batch_is_full(const Engine& engine) const {
    const std::size_t share = submitted_rows_ / engine.judges.size();
    return batch_.rows.size() >= std::clamp(share, smallest_batch_rows, engine.batch_rows) ||
           batch_.bytes >= largest_batch_bytes;
  }

  void submit(Pipeline& pipeline) {
    if (batch_.rows.empty()) return;
    submitted_rows_ += batch_.rows.size();
    batch_.share_read = source_.share_read();
    pipeline.submit(std::exchange(batch_, {}));
  }

  RowDefaults defaults_;
  FileSource source_;
  TextInput text_;
  std::unique_ptr<RecordReader> records_;
  Record record_;
  Batch batch_;
  std::size_t submitted_rows_ = 0;
};

ExitStatus verify_file(const GlobalOptions& global, const VerifyOptions& options) {
  std::optional<Client> client;
  if (!options.local) client.emplace(global.client);
  VerifyRun run(options);
  const Engine engine = client ? server_engine(*client) : local_engine();
  Report report(global.json);
  try {
    run.judge_all(engine, report);
  } catch (...) {
    report.summarise(engine.description, /*complete=*/false);
    throw;
  }
  report.summarise(engine.description, /*complete=*/true);
  return report.all_valid() ? ExitStatus::success : ExitStatus::invalid;
}

}  // namespace

ExitStatus verify(const GlobalOptions& global, const VerifyOptions& options) {
  return naming_file(options.file, [&] { return verify_file(global, options); });
}

}  // namespace pairgate::cli
