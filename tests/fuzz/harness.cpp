// fuzz --target=NAME --cpu-seconds=N --folder=FOLDER [LIBFUZZER-OPTION...] [CORPUS or INPUT...]
//
// It writes the target's seeds into FOLDER/seeds. With no target it lists them all.
#include "harness.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>

namespace pairgate::fuzz {
namespace {

struct Run {
  Target target;
  std::filesystem::path file;
};

Run& this_run() {
  static Run run;
  return run;
}

void save(const std::filesystem::path& file, ByteView content) {
  require((std::ofstream(file) << text_in(content) << std::flush).good(), "a file is written");
}

// libFuzzer passes over options with two dashes.
std::string option(std::span<char*> words, std::string_view start) {
  for (const std::string_view word : words) {
    if (word.starts_with(start)) return std::string(word.substr(start.size()));
  }
  return {};
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < target.size(); ++i) {
    std::size_t count = 0;
    for (const Bytes& seed : target[i].seeds) {
      const std::string name = std::string(target[i].name) + '-' + std::to_string(++count);
      save(folder / name, joined({static_cast<std::uint8_t>(i)}, seed));
      require(target[i].run(seed), ("the parser takes the seed " + name).c_str());
    }
  }
}

// libFuzzer's own limit is on the wall's clock, which on a busy machine says little. It ends
// cleanly at this signal.
void stop_after(int cpu_seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGUSR1;
  const itimerspec length{.it_interval = {}, .it_value = {cpu_seconds, 0}};
  timer_t timer{};
  require(timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0 &&
              timer_settime(timer, 0, &length, nullptr) == 0,
          "a timer is set");
}

void start(std::span<char*> words) {
  const std::map<std::string, Target (*)()> targets{
      {"audit_logs", audit_logs},   {"broadcasts", broadcasts},
      {"ciphertexts", ciphertexts}, {"group_tasks", group_tasks},
      {"input_files", input_files}, {"keystores", keystores},
      {"lab", lab_rows_and_seeds},  {"marks", marks},
      {"points", points},           {"proxies", proxies},
      {"requests", requests},       {"sessions", sessions},
      {"tariffs", tariffs},         {"timelock_files", timelock_files},
      {"verdicts", verdicts},       {"wallets", wallets}};
  const std::string name = option(words, "--target=");
  if (name.empty()) {
    for (const auto& each : targets) std::puts(each.first.c_str());
    std::fflush(stdout);
    std::_Exit(0);
  }
  const std::filesystem::path folder = option(words, "--folder=");
  require(targets.contains(name) && !folder.empty(), "a target and a folder are named");
  std::filesystem::create_directories(folder / "scratch");
  this_run().file = folder / "scratch" / "file";
  this_run().target = targets.at(name)();
  write_seeds(this_run().target, folder / "seeds");
  if (const std::string limit = option(words, "--cpu-seconds="); !limit.empty())
    stop_after(std::stoi(limit));
}

}  // namespace

void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "FAILED: %s\n", property);
  std::abort();
}

std::uint64_t take_number(ByteView& input, std::size_t size) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size && !input.empty(); ++i, input = input.subspan(1))
    number |= std::uint64_t{input[0]} << (8 * i);
  return number;
}

ByteView take_field(ByteView& input) {
  const std::size_t wanted = take_number(input);
  const ByteView field = input.first(std::min(wanted, input.size()));
  input = input.subspan(field.size());
  return field;
}

std::string_view text_in(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }

Bytes joined(Bytes front, ByteView back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

const std::filesystem::path& scratch_file() { return this_run().file; }

const std::filesystem::path& saved(ByteView content) {
  save(scratch_file(), content);
  return scratch_file();
}

Bytes content_of(const std::filesystem::path& file) {
  std::ifstream in(file);
  return {std::istreambuf_iterator<char>(in), {}};
}

}  // namespace pairgate::fuzz

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer gives the signature
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  pairgate::fuzz::start({*words, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const pairgate::fuzz::Target& target = pairgate::fuzz::this_run().target;
  if (size == 0 || data[0] >= target.size()) return -1;
  target[data[0]].run({data + 1, size - 1});
  return 0;
}
