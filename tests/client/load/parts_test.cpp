// The parts of the load generator that need no server.
#include <algorithm>
#include <set>

#include "cli/verify/rows.hpp"
#include "cmdline/input/json_reader.hpp"
#include "load/plan.hpp"
#include "load/report.hpp"
#include "load/tally.hpp"
#include "pairgate/bls.hpp"
#include "server_process/child_process.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/thrown.hpp"
#include "text_files.hpp"

namespace pairgate::load {
namespace {

using namespace std::chrono_literals;
using test::complaint;

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  REQUIRE(text.find(old) != std::string::npos);
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

std::vector<Step> steps_for(const Options& options) {
  ServerInfo server;
  server.limits.max_batch_items = 16'384;
  server.threads = 4;
  return Plan(options).steps(server);
}

TEST_CASE("a percentile is the sorted samples' own, or under 1% above it") {
  test::Seeded random;
  for (const std::size_t count : {1000, 1001, 1999, 20'000}) {
    Histogram histogram;
    std::vector<Duration> samples;
    while (samples.size() < count) {
      const std::size_t dropped_bits = 1 + random.below(63);
      histogram.add(samples.emplace_back(random.word() >> dropped_bits));
    }
    std::sort(samples.begin(), samples.end());
    for (const unsigned thousandths : {1, 50, 250, 500, 900, 990, 999}) {
      std::size_t rank = 1;
      while (rank * 1000 < count * thousandths) ++rank;
      const Duration exact = samples[rank - 1];
      const Duration excess = histogram.percentile(thousandths).value_or(-1ns) - exact;
      CHECK(excess >= 0ns);
      CHECK(excess <= exact / 128);
    }
    CHECK(histogram.percentile(1000) == samples.back());
  }
}

TEST_CASE("a percentile is withheld until a sample can lie above it") {
  for (const auto& [thousandths, needed] :
       {std::pair(500, 2), {990, 100}, {999, 1000}, {1000, 1}}) {
    Histogram histogram;
    for (int i = 1; i < needed; ++i) histogram.add(1ms);
    CHECK_FALSE(histogram.percentile(thousandths));
    histogram.add(1ms);
    CHECK(histogram.percentile(thousandths) == Duration(1ms));
  }
}

TEST_CASE("the warm-up counts for nothing but wrong verdicts, and late answers only for latency") {
  const Requests requests(make_corpus({.size = 2}), 0);
  const Clock::time_point start{};
  Tally tally(requests, {.batch_size = 2, .rate = 1, .warmup = 1s, .duration = 2s}, start);
  const auto answer = [&](Duration due, Duration arrived, bool valid = true) {
    tally.add({{start + due, 0, 2}, start + arrived, {}, {true, valid}});
  };
  answer(0ms, 900ms, false);
  answer(900ms, 1100ms);
  answer(1000ms, 2600ms);
  answer(2900ms, 9000ms);
  CHECK_FALSE(tally.result().fell_behind());
  tally.add_due(start + 1000ms, start + 1500ms, start + 1501ms);
  CHECK_FALSE(tally.result().fell_behind());
  tally.add_due(start + 2000ms, start + 1500ms, start + 2300ms);

  const Result result = tally.result();
  CHECK(result.wrong_verdicts == 1);
  CHECK(result.answered_calls() == 2);
  CHECK(result.latency.percentile(1000) == Duration(6100ms));
  CHECK(result.signatures_per_second() == 2);
  CHECK(result.signatures_per_second_over_time() == std::vector<double>{4, 0, 0, 4});
  CHECK(result.held_calls == 1);
  CHECK(result.late_calls == 1);
  CHECK_HAS(notes(result).at(2), "The generator fell behind");
  CHECK_HAS(notes(result).at(2), "by up to 300 ms");
}

TEST_CASE("a saved corpus has its shape, comes back whole, and is valid input for verify") {
  const Shape shape = GENERATE(Shape::one_key, Shape::one_message, Shape::distinct);
  const Recipe recipe{shape, shape == Shape::one_message ? Suite::g2_aug : Suite::g1_pop, 7, 66};
  const Corpus corpus = make_corpus(recipe);
  std::set<Bytes> keys;
  std::set<Bytes> messages;
  for (const CorpusItem& item : corpus.items) {
    keys.insert(item.public_key);
    messages.insert(item.message);
  }
  CHECK(keys.size() == (shape == Shape::one_key ? 1 : recipe.size));
  CHECK(messages.size() == (shape == Shape::one_message ? 1 : recipe.size));
  CHECK(make_corpus({shape, recipe.suite, 7, 1}).items[0] == corpus.items[0]);
  CHECK(make_corpus({shape, recipe.suite, 8, 1}).items[0] != corpus.items[0]);

  const test::ScratchFolder folder;
  const std::string path = folder.path() / "corpus";
  save_corpus(corpus, path);
  CHECK_THROWS(save_corpus(corpus, path));
  CHECK(read_corpus(path).recipe == recipe);
  CHECK(read_corpus(path).items == corpus.items);

  cmdline::FileSource source(path);
  cmdline::TextInput text(source);
  const auto rows = cmdline::open_records(text, cli::verify_schema());
  cli::Batch batch;
  for (cmdline::Record row; rows->next(row);) batch.add(row, {});
  CHECK(bls::Verifier().verify_batch(batch.items) ==
        std::vector<Verdict>(recipe.size, {true, {}, ""}));
}

TEST_CASE("a damaged corpus is refused by line, and a re-saved one is read") {
  const test::ScratchFolder folder;
  const std::string path = folder.path() / "corpus";
  const Corpus corpus = make_corpus({.size = 3});
  save_corpus(corpus, path);
  const std::string clean = test::read_text(path);
  const auto fault_in = [&](const std::string& text) {
    test::write_text(path, text);
    return complaint([&] {
      if (read_corpus(path).items != corpus.items) throw std::logic_error("it was misread");
    });
  };
  const std::size_t second = clean.find('\n') + 1;
  const std::size_t third = clean.find('\n', second) + 1;
  const std::string head = clean.substr(0, second);
  const std::string middle = clean.substr(second, third - second);
  const std::string tail = clean.substr(third);

  CHECK(fault_in("\ufeff" + replaced(clean, "\n", "\r\n") + "\r\n").empty());
  CHECK(fault_in(replaced(clean, R"("message":")", R"("Message": "0x)")).empty());

  CHECK_HAS(fault_in(""), path + ": the file is empty");
  CHECK_HAS(fault_in(head + middle), "ends after 2 of its 3 rows");
  CHECK_HAS(fault_in(clean + tail), "line 4: the corpus is damaged: it goes on");
  CHECK_HAS(fault_in(head + tail + middle), "line 2: the corpus is damaged");
  CHECK_HAS(fault_in(head + middle + tail.substr(0, 99)), "line 3");
  CHECK_HAS(fault_in(middle + tail), "not a corpus");
  CHECK_HAS(fault_in(replaced(clean, "version\":1", "version\":2")), "has version \"2\"");
  CHECK_HAS(fault_in(replaced(clean, "size\":3", "size\":99999999999")), "corpus_size");
  CHECK_HAS(fault_in(replaced(clean, "one-key", "distinct")), "line 1: the corpus is damaged");
  CHECK_HAS(fault_in(head + middle + replaced(tail, "g1-basic", "g1-pop")), "line 3");
  for (std::size_t at = second; at + 1 < third; ++at) {
    std::string changed = clean;
    changed[at] = changed[at] == '0' ? '1' : '0';
    CHECK_HAS(fault_in(changed), "line 2");
  }
}

TEST_CASE("the first version of the corpus file is still read and written") {
  const test::ScratchFolder folder;
  test::write_text(folder.path() / "corpus",
                   R"({"corpus_version":1,"shape":"one-key","seed":1,"corpus_size":1,"suite":")"
                   R"(g1-basic","public_key":"87d5bd486bb1e904046579185f4b8983c7240ba9a23e4a2b)"
                   R"(3d0fbf3ee00347ee6d86de31f13098ff923b9bc90306d451130f53d8587bfce4b16e7f04)"
                   R"(0e93c851d47d7342918c40b8f68fec9b001e0dca50615573b0696521db70a8cf02ecdb3d)"
                   R"(","message":"b16ef22407b7a95ca6ce935978d2f442bf194151ebc7537a09ec778bfb5)"
                   R"(15d90","signature":"b368157ea755d36c33dae8e7bb45929f4e7c47aa872685081f6b)"
                   R"(487c425e4702a51e93beda66676103816fd2a9c9cc42","check":"edd18cfd38e90027")"
                   R"(})");
  CHECK(read_corpus(folder.path() / "corpus").items == make_corpus({.size = 1}).items);
  save_corpus(make_corpus({.size = 1}), folder.path() / "again");
  CHECK(test::read_text(folder.path() / "again") ==
        test::read_text(folder.path() / "corpus") + '\n');
}

TEST_CASE("options become steps, and a corpus large enough for them") {
  std::vector<std::pair<std::size_t, std::size_t>> usual;
  for (const Step& step : steps_for({})) usual.emplace_back(step.batch_size, step.in_flight);
  CHECK(usual == decltype(usual){{1, 256}, {16, 16}, {128, 8}, {1024, 8}});

  const Options paced{.batch_sizes = "64, 1",
                      .bad_share = "2.5%",
                      .rate = "1500.5",
                      .max_in_flight = "50000",
                      .duration = "2m",
                      .warmup = "0",
                      .timeout = "8500ms"};
  const std::vector<Step> steps = steps_for(paced);
  REQUIRE(steps.size() == 2);
  CHECK(steps[1].batch_size == 64);
  CHECK(steps[1].duration == 120s);
  CHECK(steps[1].warmup == 0s);
  CHECK(Plan(paced).bad_share() == 0.025);
  CHECK(Plan(paced).recipe(steps).size == 12'755);  // the calls due within one timeout
  CHECK_NOTHROW(check_large_enough({.size = 12'755}, steps));
  CHECK_HAS(complaint([&] { check_large_enough({.size = 12'754}, steps); }), "--corpus-size 12755");
}

TEST_CASE("a time is taken with a unit, or as seconds") {
  for (const char* text : {"90", "9e1", "90s", " 90 s", "1.5m", "1m30s", "90000ms", "0.025h"})
    CHECK(steps_for({.duration = text}).at(0).duration == 90s);
}

TEST_CASE("a bad option is refused by name") {
  const std::vector<std::pair<Options, std::string>> cases{
      {{.shape = "round"}, "--shape"},
      {{.suite = "g3"}, "--suite"},
      {{.batch_sizes = "1,024"}, "--batch-sizes"},
      {{.batch_sizes = "1,"}, "--batch-sizes"},
      {{.batch_sizes = "0"}, "--batch-sizes"},
      {{.batch_sizes = "16385"}, "limit of 16,384"},
      {{.bad_share = "5"}, "--bad-share"},
      {{.bad_share = "nan"}, "--bad-share"},
      {{.concurrency = "-1"}, "--concurrency"},
      {{.concurrency = "2", .connections = "3"}, "at least --connections"},
      {{.concurrency = "2", .rate = "3"}, "not both"},
      {{.rate = "0"}, "--rate"},
      {{.rate = "0.1"}, "too short"},
      {{.max_in_flight = "9"}, "needs --rate"},
      {{.duration = "inf"}, "--duration"},
      {{.duration = "25h"}, "--duration"},
      {{.timeout = "0"}, "--timeout"},
      {{.seed = "4294967296"}, "--seed"}};
  for (const auto& each : cases) CHECK_HAS(complaint([&] { steps_for(each.first); }), each.second);
}

TEST_CASE("the page stands alone, and text in it stays text") {
  const std::string hostile = "<script src=\"x\">&'\x1b";
  Report report;
  report.address = report.server.version = report.server.kernel = hostile;
  Result& result = report.results.emplace_back();
  result.failures[hostile] = {"INTERNAL", hostile, false, 1, 0};
  result.last_failure = hostile;

  const std::string page = html_page(report);
  CHECK_HAS(page, "failed with &#60;script src=&#34;x&#34;&#62;&#38;&#39;");
  for (const char* unwanted : {"<script", "src=\"", "href", "url(", "@import", "nan", "\x1b"}) {
    INFO(unwanted);
    CHECK(page.find(unwanted) == std::string::npos);
  }
  CHECK((table_head(report) + table_foot(report)).find('\x1b') == std::string::npos);
}

}  // namespace
}  // namespace pairgate::load
