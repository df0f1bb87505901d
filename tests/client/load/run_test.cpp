// Whole runs, against a scripted server and against the real one.
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "load/command.hpp"
#include "load/generator.hpp"
#include "scripted_verifier.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"
#include "text_files.hpp"
#include "vitals/vitals.hpp"

namespace pairgate::load {
namespace {

using namespace std::chrono_literals;
using cmdline::ExitStatus;
using Code = ServiceError::Code;
using test::complaint;
using test::Exchange;
using test::ScriptedVerifier;

// At a fixed rate, the number of calls does not depend on the machine's speed.
Options ten_calls(const std::string& batch_sizes = "1") {
  return {.batch_sizes = batch_sizes,
          .rate = "100",
          .max_in_flight = "10",
          .duration = "100ms",
          .warmup = "0",
          .timeout = "1m",
          .corpus_size = "20"};
}

struct Outcome {
  Outcome(const Options& options, const ClientOptions& client, bool json = true) {
    status = run(options, client, json, [this](std::string_view text) { output += text; });
    std::istringstream lines(json ? output : "");
    for (std::string line; std::getline(lines, line);) steps.push_back(nlohmann::json::parse(line));
  }

  ExitStatus status;
  std::string output;
  std::vector<nlohmann::json> steps;
};

ScriptedVerifier::Script refusing_every(std::size_t period, Code code, const std::string& reason) {
  return [=](Exchange& call) {
    if (call.number % period == 0) call.refusal.emplace(code, reason, "no <b>thanks</b>");
  };
}

TEST_CASE("a sweep sends distinct items by the right method, and only pairings find the bad") {
  const ScriptedVerifier server;
  Options options = ten_calls("15,1");
  options.bad_share = "10%";
  options.connections = "2";
  const Outcome outcome(options, server.options());
  CHECK(outcome.status == ExitStatus::success);
  REQUIRE(outcome.steps.size() == 2);
  CHECK(outcome.steps[1].at("batch_size") == 15);
  CHECK(outcome.steps[1].at("calls").at("answered") == 10);
  CHECK(outcome.steps[1].at("latency_ms").at("p50") > 0);
  CHECK(outcome.steps[1].at("latency_ms").at("p99").is_null());

  std::set<std::string> peers;
  std::set<Bytes> singles;
  std::set<Bytes> bad;
  for (const Exchange& call : server.exchanges()) {
    peers.insert(call.peer);
    std::set<Bytes> signatures;
    for (std::size_t i = 0; i < call.items.size(); ++i) {
      signatures.insert(call.items[i].signature);
      if (call.verdicts[i].valid) continue;
      bad.insert(call.items[i].signature);
      CHECK(call.verdicts[i].reason == Reason::mismatch);
    }
    CHECK(signatures.size() == (call.is_batch ? 15 : 1));
    if (!call.is_batch) singles.merge(signatures);
  }
  CHECK(peers.size() == 2);
  CHECK(singles.size() == 10);
  CHECK(bad.size() == 2);
}

TEST_CASE("one lie is caught, either way round, and in the warm-up too") {
  const bool lie = GENERATE(true, false);
  const ScriptedVerifier server([&](Exchange& call) {
    if (call.number == 0) call.verdicts.back().valid = lie;
  });
  Options options = ten_calls(GENERATE("1", "3"));
  options.bad_share = lie ? "1" : "0";
  options.warmup = lie ? "50ms" : "0";
  const Outcome outcome(options, server.options(), false);
  CHECK(outcome.status == ExitStatus::invalid);
  CHECK_HAS(outcome.output,
            lie ? "1 wrong verdict. First, it accepted" : "1 wrong verdict. First, it refused");
}

TEST_CASE("latency runs from the intended send time") {
  const ScriptedVerifier server([](Exchange& call) {
    if (call.number == 0) std::this_thread::sleep_for(500ms);
  });
  Options options = ten_calls();
  options.max_in_flight = "1";
  const nlohmann::json step = Outcome(options, server.options()).steps.at(0);
  // Only one call was slow once sent. The other nine were due long before it ended.
  CHECK(step.at("calls").at("answered") == 10);
  CHECK(step.at("latency_ms").at("p50") >= 400);
  CHECK(step.at("generator").at("held_calls") == 9);
  CHECK(step.at("signatures_per_second") == 0);
}

TEST_CASE("a stalled server's calls time out, sent or not, and are not verdicts") {
  std::atomic<bool> over = false;
  const ScriptedVerifier server([&](Exchange&) { over.wait(false); });
  Options options = ten_calls("1,2");
  options.max_in_flight = "2";
  options.timeout = "300ms";
  const Outcome outcome(options, server.options());
  over = true;
  over.notify_all();
  CHECK(outcome.status == ExitStatus::unavailable);
  REQUIRE(outcome.steps.size() == 1);
  const nlohmann::json& step = outcome.steps[0];
  CHECK(step.at("calls").at("failed").get<int>() + step.at("calls").at("unsent").get<int>() == 10);
  CHECK(step.at("wrong_verdicts") == 0);
  CHECK(step.at("latency_ms").at("max").is_null());
  for (const auto& failure : step.at("failures"))
    CHECK(failure.at("reason") == "DEADLINE_EXCEEDED");
}

TEST_CASE("refusals are counted by reason, and never repeated") {
  const ScriptedVerifier server(refusing_every(2, Code::resource_exhausted, "OVERLOADED"));
  const Outcome outcome(ten_calls(), server.options());
  CHECK(outcome.status == ExitStatus::success);
  CHECK(outcome.steps.at(0).at("failures") == nlohmann::json::parse(R"([
    {"reason": "OVERLOADED", "code": "RESOURCE_EXHAUSTED", "calls": 5, "with_retry_hint": 5}])"));
  CHECK(outcome.steps.at(0).at("calls").at("answered") == 5);
  CHECK(server.exchanges().size() == 10);
}

TEST_CASE("a server that refuses everything, fails, or leaves out a verdict is unavailable") {
  const std::vector<std::pair<ScriptedVerifier::Script, std::string>> cases{
      {refusing_every(1, Code::resource_exhausted, "RATE_LIMITED"), "No call got a verdict"},
      {refusing_every(5, Code::internal, "INTERNAL_ERROR"), "2 calls (20%) failed with INTERNAL_"},
      {[](Exchange& call) { call.verdicts.pop_back(); }, "gave 2 verdicts on 3 items"}};
  for (const auto& [script, note] : cases) {
    const Outcome outcome(ten_calls("3"), ScriptedVerifier(script).options(), false);
    CHECK(outcome.status == ExitStatus::unavailable);
    CHECK_HAS(outcome.output, note);
  }
  const ClientOptions stopped = ScriptedVerifier().options();
  CHECK_THROWS_AS(Outcome(ten_calls(), stopped), ServiceError);
}

TEST_CASE("Ctrl-C ends the sweep, with the report so far") {
  const ScriptedVerifier server([](Exchange& call) {
    if (call.number == 3) std::raise(SIGINT);
  });
  const Outcome outcome({.batch_sizes = "1,2",
                         .concurrency = "1",
                         .duration = "1m",
                         .warmup = "0",
                         .corpus_size = "2"},
                        server.options());
  CHECK(outcome.status == ExitStatus::success);
  REQUIRE(outcome.steps.size() == 1);
  CHECK(outcome.steps[0].at("interrupted") == true);
  CHECK(outcome.steps[0].at("seconds") < 60);
  CHECK(outcome.steps[0].at("calls").at("answered") >= 3);
  CHECK(outcome.steps[0].at("calls").at("failed") == 0);
}

TEST_CASE("a run saves its corpus and its page, and the next takes the corpus as it is") {
  const test::ScratchFolder folder;
  const ScriptedVerifier server(refusing_every(5, Code::internal, "<i>"), "<u>1");
  Options options = ten_calls();
  options.corpus = folder.path() / "corpus";
  options.html = folder.path() / "page";
  options.shape = "distinct";
  const nlohmann::json made = Outcome(options, server.options()).steps.at(0).at("corpus");
  const std::string page = test::read_text(options.html);
  for (const char* part : {"&#60;u&#62;1", "&#60;i&#62;", "&#60;b&#62;thanks", "<polyline"})
    CHECK_HAS(page, part);

  options.shape = options.corpus_size = "";
  CHECK(Outcome(options, server.options()).steps.at(0).at("corpus") == made);
  options.shape = "one-key";
  CHECK_HAS(complaint([&] { Outcome(options, server.options()); }), "made with --shape distinct");
}

TEST_CASE("what cannot work is refused before any load, and changes no file") {
  const test::ScratchFolder folder;
  const ScriptedVerifier server;
  const std::string old = folder.path() / "old";
  const std::string fresh = folder.path() / "new";
  test::write_text(old, "kept");
  const auto refusal = [&](const char* sizes, const std::string& html, const std::string& corpus) {
    Options options = ten_calls(sizes);
    options.html = html;
    options.corpus = corpus;
    return complaint([&] { Outcome(options, server.options()); });
  };
  CHECK_HAS(refusal("1,21", old, fresh), "limit of 20 items");
  CHECK_HAS(refusal("1,20", fresh, ""), "limit of 3,000");
  CHECK_HAS(refusal("1", fresh + "/page", ""), "cannot write " + fresh + "/page: No such file");
  CHECK_HAS(refusal("1", folder.path(), ""), "cannot write");
  CHECK_HAS(refusal("1", "", fresh + "/corpus"), "cannot write");
  CHECK_HAS(refusal("1", fresh, folder.path() / "." / "new"), "would overwrite");
  CHECK_HAS(refusal("1", "", old), old + ": line 1");
  CHECK(server.exchanges().empty());
  CHECK(test::read_text(old) == "kept");
  CHECK_FALSE(std::filesystem::exists(fresh));
}

TEST_CASE("an overloaded pairgated refuses with a hint, and still works, answers and is right") {
  const test::ScratchFolder folder;
  const std::string settings = folder.path() / "settings.toml";
  test::write_text(settings, "[limits]\nquick_queue_mib = 1\nbulk_queue_mib = 1\n");
  const test::ServerProcess server({"--threads", "1", "--config", settings});
  const Requests requests(make_corpus({.size = 512}), 0.01);
  Generator generator({.server = server.address(), .insecure = true}, 1);

  // Either is several times what the queue holds, and is offered all at once.
  for (const auto& [size, calls] : {std::pair<std::size_t, std::size_t>(1, 512), {128, 96}}) {
    INFO("batches of " << size);
    const Step step{.batch_size = size, .in_flight = calls, .duration = 1s, .timeout = 1min};
    Result result;
    const test::Vitals vitals =
        test::watch_vitals(server, 30s, [&] { result = generator.run(requests, step); });

    CHECK(result.wrong_verdicts == 0);
    CHECK(result.answered_calls() > 0);
    CHECK(vitals.failed_health_checks == 0);
    const Failures refused = result.failures["OVERLOADED"];
    CHECK(refused.code == "RESOURCE_EXHAUSTED");
    CHECK(refused.calls == result.failed_calls());
    CHECK(refused.with_retry_hint == refused.calls);
  }
}

}  // namespace
}  // namespace pairgate::load
