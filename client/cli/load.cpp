// `pairgate load`, whose work is in client/load.
#include "cli/commands.hpp"
#include "cmdline/output/stream.hpp"
#include "load/command.hpp"

namespace pairgate::cli {

void add_load_command(Command program) {
  static load::Options options;
  const auto run = [](const GlobalOptions& global) {
    return load::run(options, global.client, global.json,
                     [](std::string_view text) { Stream::standard_output().write(text); });
  };
  const Command command = program.add(
      "load", run, "Put a server under load, check every verdict, and report its speed");
  command.text("--shape", "SHAPE", options.shape,
               "What the signatures share: one-key (the default), one-message or distinct");
  command.text("--suite", "SUITE", options.suite,
               "The signatures' ciphersuite (default: g1-basic)");
  command.text("--batch-sizes", "N,N", options.batch_sizes,
               "A step for each size (default: 1,16,128,1024, or 1 with --rate)");
  command.text("--bad-share", "SHARE", options.bad_share,
               "The share of bad signatures, such as 0.01 or 1% (default: 0)");
  command.text("--concurrency", "N", options.concurrency,
               "Calls kept in flight (default: enough to keep the server busy)");
  command.text("--rate", "N", options.rate,
               "Send this many calls a second, however slowly they are answered");
  command.text("--max-in-flight", "N", options.max_in_flight,
               "With --rate, the most calls that may await an answer\n(default: 2000 for each "
               "connection)");
  command.text("--connections", "N", options.connections,
               "Connections that share the calls (default: 1)");
  command.text("--duration", "TIME", options.duration,
               "How long each step is measured, such as 500ms, 30s or 2m (default: 5s)");
  command.text("--warmup", "TIME", options.warmup,
               "Load before each step that is not measured (default: 1s)");
  command.text("--timeout", "TIME", options.timeout, "Each call's deadline (default: 10s)");
  command.text("--corpus", "FILE", options.corpus,
               "Read the signatures from this file, or save them there if it is new");
  command.text("--corpus-size", "N", options.corpus_size,
               "How many signatures to make (default: 8192, or more if the load needs it)");
  command.text("--seed", "N", options.seed,
               "Decides the keys, the messages and which signatures are bad (default: 1)");
  command.text("--html", "FILE", options.html, "Also write the report as a page with plots");
}

}  // namespace pairgate::cli
