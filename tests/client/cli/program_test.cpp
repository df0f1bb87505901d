// The command line, the terminal, and a server that fails.
#include "program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "reading.hpp"
#include "server_process/server_process.hpp"
#include "signed_rows.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using nlohmann::json;

Arguments through(const ServerProcess& server) {
  return {"--server", server.address(), "--insecure", "--json"};
}

TEST_CASE("global options go before or after the command") {
  const ServerProcess server;
  const Arguments command{"verify", "-"};
  for (const Arguments& arguments : {through(server) + command, command + through(server)}) {
    const Outcome outcome = run_pairgate(arguments, line_of(signed_row("a")));
    CHECK(outcome.status == 0);
    CHECK(outcome.out == R"({"index":0,"valid":true,"line":1,"id":"a"})"
                         "\n");
    CHECK(outcome.err.find(server.address()) != std::string::npos);
  }
}

TEST_CASE("armour opens as shells save it") {
  const Arguments lock{"timelock", "encrypt", "-", "--round", "1000", "--yes"};
  // Of quicknet's round 1000.
  const std::string beacon =
      "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed"
      "5e39";
  const Arguments unlock{"timelock", "decrypt", "-", "--signature", beacon};
  const Arguments in_utf16{"--encoding", "utf-16le"};
  const std::string armor =
      replaced(run_pairgate(lock + Arguments{"--armor"}, "hello").out, "\n", "\r\n");
  const std::string wide = widened(armor, 2, false);
  for (const std::string& file :
       {armor, "\ufeff" + armor, "\xff\xfe" + wide, "\xfe\xff" + widened(armor, 2, true)})
    CHECK(run_pairgate(unlock, file).out == "hello");
  CHECK(run_pairgate(unlock + in_utf16, wide).out == "hello");
  CHECK(run_pairgate(unlock + in_utf16, run_pairgate(lock, "hello").out).out == "hello");

  for (const auto& [file, cause] :
       {std::pair{wide, "--encoding utf-16le"}, {"\xff\xfe" + wide + 'x', "not valid UTF-16LE"}}) {
    const Outcome outcome = run_pairgate(unlock, file);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_HAS(outcome.err, cause);
  }
}

TEST_CASE("bad usage exits 2, and names the cause") {
  const ScratchFolder folder;
  const std::string absent = folder.path() / "absent\x1b.csv";
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{}, "name a command"},
      {{"verfy"}, "verfy"},
      {{"verify", "-", "--local", "--encoding", "ansi"},
       R"(--encoding: "ansi" is not an encoding)"},
      {{"verify", "-", "--local", "--encoding", ""}, "is not an encoding"},
      {{"verify", "--local"}, "FILE is required"},
      {{"verify", "-", "other", "--local"}, "other"},
      {{"verify", "-", "--local", "--public-key", "aa"}, "--suite"},
      {{"verify", "-", "--local", "--suite", "g2-pop", "--public-key", "0x"}, "the key is empty"},
      {{"verify", "-", "--local", "--suite", "g3"},
       R"("g3" is neither a ciphersuite ID nor one of)"},
      {{"verify", absent, "--local"}, R"(absent\u001b.csv: cannot be read: No such file)"},
      {{"verify", folder.path(), "--local"}, "cannot be read: Is a directory"},
      {{"info", "--profile", absent}, "No such file"},
      {{"key"}, "name a command; see pairgate key --help"},
      {{"key", "create", "k"}, "--purpose is required"},
      {{"key", "create", "k", "--purpose", "encrypt"}, "is not sign, token, ibe or agree"},
      {{"key", "import", "k"}, "give --keystore, --secret-file or --seed-file"},
      {{"key", "import", "k", "--secret-file", absent}, "--suite"},
      {{"key", "disable", "k", "--version", ""}, "is not a whole number"},
      {{"key", "disable", "k", "--version", "0"}, "is not a whole number from 1"},
      {{"key", "destroy", "k", "--yes"}, "--version N or --all"},
      {{"key", "destroy", "k", "--all"}, "add --yes"},
      {{"sign", "k"}, "give --message or --messages"},
      {{"sign", "k", "--message", "hello"}, "--message"},
      {{"caller", "create", "c", "--grant", "sign,:k"}, "has an empty entry"},
      {{"caller", "update", "c"}, "say what to change"},
      {{"load", "--rate", "5", "--concurrency", "5"}, "not both"},
  };
  const ServerProcess server;
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_pairgate(through(server) + arguments);
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(outcome.err.find(cause) != std::string::npos);
  }
}

TEST_CASE("a closed standard stream is an error") {
  const ScratchFile file(line_of(signed_row("a")));
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(exec "$0" verify - --local <&-)", "standard input: cannot be read: Bad file"},
      {R"(exec "$0" verify "$1" --local >&-)", "cannot write to standard output: Bad file"},
  };
  for (const auto& [script, cause] : cases) {
    ChildProcess shell({"/bin/sh", "-c", script, pairgate_program(), file.path()});
    CHECK(shell.wait() == 2);
    CHECK(shell.standard_error().find(cause) != std::string::npos);
  }
}

TEST_CASE("--version and --help exit 0") {
  const Outcome version = run_pairgate({"--version"});
  CHECK(version.status == 0);
  CHECK(version.out == "pairgate " PAIRGATE_VERSION "\n");
  const Outcome help = run_pairgate({"verify", "--help"});
  CHECK(help.status == 0);
  CHECK(help.out.find("--suite") != std::string::npos);
}

TEST_CASE("info describes the server") {
  const ServerProcess server({"--threads", "3"}, {"PAIRGATE_KERNEL=portable"});
  const json info = run_pairgate(through(server) + Arguments{"info"}).json_lines().at(0);
  CHECK(info.at("kernel") == "portable");
  CHECK(info.at("threads") == 3);
  CHECK(info.at("suites").size() == all_suites().size());
  CHECK(info.at("limits").at("max_batch_items") > 0);
  const Outcome text = run_pairgate({"info", "--server", server.address(), "--insecure"});
  CHECK(text.status == 0);
  CHECK(text.out.find("kernel: portable\n") != std::string::npos);
}

TEST_CASE("a server that goes away exits 3, and no row reads as invalid") {
  ServerProcess server;
  const Arguments arguments = through(server) + Arguments{"verify", "-"};
  const std::string row = line_of(signed_row("a"));
  Program program(arguments);
  program.feed(row + row);
  REQUIRE(program.wait_for_lines(2));
  server.stop(SIGKILL);
  program.feed(repeated(row, 500));
  const Outcome midway = program.finish();
  CHECK(midway.status == 3);
  CHECK(midway.json_lines().size() == 2);
  CHECK(midway.err.starts_with("Stopped early, after 2 rows: 2 valid, 0 invalid\n"));

  const Outcome afterwards = run_pairgate(arguments, row);
  CHECK(afterwards.status == 3);
  CHECK(afterwards.out.empty());
  CHECK(afterwards.err.find(server.address()) != std::string::npos);
}

TEST_CASE("a row too large for the server is that row's verdict") {
  const ServerProcess server;
  const json good = signed_row("a");
  const std::string file =
      line_of(with(good, "message", std::string(10 << 20, 'a'))) + line_of(good);
  const Outcome outcome = run_pairgate(through(server) + Arguments{"verify", "-"}, file);
  CHECK(outcome.status == 1);
  CHECK(outcome.json_lines().at(0).at("reason") == "too_large");
  CHECK(outcome.json_lines().at(1).at("valid") == true);
}

TEST_CASE("a terminal gets a progress bar, which is erased before the summary") {
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  std::array<char, 4096> buffer{};
  REQUIRE(::unlockpt(terminal) == 0);
  REQUIRE(::ptsname_r(terminal, buffer.data(), buffer.size()) == 0);
  const ScratchFile file(line_of(signed_row("a")));
  const Arguments arguments{"--json", "verify", file.path(), "--local"};
  CHECK(run_pairgate(arguments, {}, {.out = "", .err = buffer.data()}).json_lines().size() == 1);

  std::string shown;
  for (ssize_t count = 0; (count = ::read(terminal, buffer.data(), buffer.size())) > 0;)
    shown.append(buffer.data(), count);
  ::close(terminal);
  CHECK(shown.starts_with("\r[########################] 100%  1 row, 0 invalid"));
  CHECK(shown.find("    \r1 row: 1 valid") != std::string::npos);
  CHECK(run_pairgate(arguments).err.find('\r') == std::string::npos);
}

}  // namespace
}  // namespace pairgate::test
