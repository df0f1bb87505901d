// What `pairgate verify` must do alike through a server and with --local.
#include "program.hpp"
#include "reading.hpp"
#include "server_process/server_process.hpp"
#include "signed_rows.hpp"
#include "support/catch.hpp"
#include "support/ietf_suites.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

using nlohmann::json;

Arguments either_engine() {
  static const ServerProcess server;
  const bool local = GENERATE(true, false);
  UNSCOPED_INFO((local ? "with --local" : "through a server"));
  return local ? Arguments{"--local"} : Arguments{"--server", server.address(), "--insecure"};
}

Arguments verify_input() { return Arguments{"verify", "-"} + either_engine(); }
Arguments verify_input_as_json() { return Arguments{"--json"} + verify_input(); }

Lines reasons_in(const Outcome& outcome) {
  Lines reasons;
  for (const json& result : outcome.json_lines()) {
    CHECK(result.at("index") == reasons.size());
    CHECK(result.at("valid") == !result.contains("reason"));
    reasons.push_back(result.value("reason", "valid"));
  }
  return reasons;
}

TEST_CASE("valid rows of every suite exit 0, with one line each") {
  std::string file;
  for (const Suite suite : ietf_suites()) file += line_of(signed_row("r", suite));
  const Outcome outcome = run_pairgate(verify_input_as_json(), file + line_of(signed_row("")));
  CHECK(outcome.status == 0);
  CHECK(reasons_in(outcome) == Lines(7, "valid"));
  CHECK(outcome.out.starts_with(R"({"index":0,"valid":true,"line":1,"id":"r"})"));
  CHECK(outcome.err.starts_with("7 rows: 7 valid, 0 invalid\n"));
}

TEST_CASE("each bad row gets its own reason, and the rest are still judged") {
  const json good = signed_row("a");
  const std::string signature = good.at("signature");
  const json tagged =
      with(good, "signature", to_hex(numbered_key(Suite::g1_basic, 1).sign(bytes_of("a"), "TAG")));
  const json file{with(good, "message", "00"),
                  with(good, "signature", "xyz"),
                  with(good, "signature", signature.substr(2)),
                  with(good, "public_key", "c0" + std::string(190, '0')),
                  with(good, "suite", "g3"),
                  with(good, "message", nullptr),
                  tagged,
                  with(tagged, "dst", "TAG"),
                  good};
  const Outcome outcome = run_pairgate(verify_input_as_json(), file.dump(2));
  CHECK(outcome.status == 1);
  CHECK(reasons_in(outcome) == Lines{"mismatch", "bad_hex", "signature_length",
                                     "public_key_infinity", "unknown_suite", "missing_field",
                                     "mismatch", "valid", "valid"});
}

TEST_CASE("aggregates are read from a spreadsheet's file") {
  const auto one = numbered_key(Suite::g2_pop, 1);
  const auto two = numbered_key(Suite::g2_pop, 2);
  const std::string keys = to_hex(one.public_key()) + " 0x" + to_hex(two.public_key());
  const auto sum = [&](const Bytes& first, const Bytes& second) {
    return to_hex(bls::aggregate(Suite::g2_pop, std::vector{one.sign(first), two.sign(second)}));
  };
  const ScratchFile file("\ufeffVotes;;;\r\nPublic Keys;Message;Messages;Signature;Suite\r\n" +
                         keys + ";AA;;" + sum({0xaa}, {0xaa}) + ";\r\n;;;\r\n" +   //
                         keys + ";;aa 0x;" + sum({0xaa}, {}) + ";\r\n" +           //
                         keys + ";;0x aa;" + sum({0xaa}, {}) + ";\r\n" +           //
                         keys + ";aa;;" + sum({0xaa}, {0xaa}) + ";g2-basic\r\n" +  //
                         ";aa;;" + sum({0xaa}, {0xaa}) + ";\r\n");
  const Outcome outcome = run_pairgate(
      Arguments{"verify", file.path(), "--suite", "g2-pop", "--json"} + either_engine());
  CHECK(reasons_in(outcome) ==
        Lines{"valid", "valid", "mismatch", "conflicting_fields", "no_public_key"});
}

TEST_CASE("a row cannot overrule --suite, by its suite or by its tag") {
  const auto key = numbered_key(Suite::g1_basic, 1);
  const json good = signed_row("a");
  const auto under = [&](std::string_view tag) {
    return with(with(good, "dst", tag), "signature", to_hex(key.sign(bytes_of("a"), tag)));
  };
  const json file{good,
                  with(good, "suite", suite_id(Suite::g1_basic)),
                  with(good, "suite", nullptr),
                  under(suite_id(Suite::g1_basic)),
                  under("TAG"),
                  under(suite_id(Suite::g2_basic)),
                  signed_row("a", Suite::g1_pop),
                  signed_row("a", Suite::g2_basic),
                  under(suite_id(Suite::g1_pop)),
                  under("BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_")};
  const Arguments verify = verify_input_as_json();
  json with_suites = file;
  with_suites.erase(2);
  CHECK(run_pairgate(verify, with_suites.dump()).status == 0);
  Lines expected(6, "valid");
  expected.resize(10, "conflicting_fields");
  const Outcome outcome = run_pairgate(verify + Arguments{"--suite", "g1-basic"}, file.dump());
  CHECK(outcome.status == 1);
  CHECK(reasons_in(outcome) == expected);
}

TEST_CASE("a row cannot overrule --public-key or --dst") {
  const auto ours = numbered_key(Suite::g1_pop, 1);
  const auto stranger = numbered_key(Suite::g1_pop, 2);
  const auto row_by = [](const bls::SecretKey& key, std::string_view tag = {}) {
    return json{{"public_key", to_hex(key.public_key())},
                {"message", "01"},
                {"dst", tag},
                {"signature", to_hex(key.sign(Bytes{1}, tag))}};
  };
  const json both{
      {"public_keys", {to_hex(ours.public_key()), to_hex(stranger.public_key())}},
      {"message", "01"},
      {"signature", to_hex(bls::aggregate(
                        Suite::g1_pop, std::array{ours.sign(Bytes{1}), stranger.sign(Bytes{1})}))}};
  const Arguments verify = verify_input_as_json() + Arguments{"--suite", "g1-pop", "--public-key",
                                                              to_hex(ours.public_key())};
  const json keys{row_by(ours),        with(row_by(ours), "public_key", nullptr),
                  proof_row(ours),     with(row_by(stranger), "public_key", ""),
                  row_by(stranger),    both,
                  proof_row(stranger), row_by(ours, "TAG")};
  Lines expected{"valid", "valid", "valid", "mismatch"};
  expected.resize(8, "conflicting_fields");
  CHECK(reasons_in(run_pairgate(verify, keys.dump())) == expected);

  const json tags{row_by(ours, "TAG"), with(row_by(ours, "TAG"), "dst", nullptr), row_by(ours),
                  row_by(ours, "OTHER")};
  CHECK(reasons_in(run_pairgate(verify + Arguments{"--dst", "TAG"}, tags.dump())) ==
        Lines{"valid", "valid", "mismatch", "conflicting_fields"});
}

TEST_CASE("proofs of possession are rows, and are not taken for signatures") {
  const auto key = numbered_key(Suite::g2_pop, 1);
  const std::string public_key = to_hex(key.public_key());
  const std::string proof = to_hex(key.prove_possession());
  const std::string on_own_key = to_hex(key.sign(key.public_key()));
  const json good = proof_row(key);
  const Arguments verify = verify_input_as_json();
  const json file{good,
                  proof_row(numbered_key(Suite::bls24_509_g1_pop, 1)),
                  with(good, "proof", on_own_key),
                  with(good, "proof", ""),
                  with(good, "proof", "zz"),
                  with(good, "message", "01"),
                  with(good, "suite", "g2-basic"),
                  with(good, "public_key", nullptr)};
  const Outcome outcome = run_pairgate(verify, file.dump());
  CHECK(reasons_in(outcome) == Lines{"valid", "valid", "mismatch", "signature_length", "bad_hex",
                                     "conflicting_fields", "conflicting_fields", "missing_field"});
  CHECK(outcome.json_lines().at(0).at("kind") == "proof");

  const Arguments in_suite = verify + Arguments{"--suite", "g2-pop"};
  CHECK(run_pairgate(in_suite,
                     "Public Key;Proof\r\n" + repeated(public_key + ';' + proof + "\r\n", 200))
            .err.starts_with("200 rows: 200 valid"));
  const std::string mixed = "public_key,message,signature,proof\n" +                    //
                            public_key + ",,," + proof + '\n' +                         //
                            public_key + ',' + public_key + ',' + on_own_key + ",\n" +  //
                            public_key + ',' + public_key + ',' + proof + ",\n" +       //
                            public_key + ",," + proof + ",\n";
  CHECK(reasons_in(run_pairgate(in_suite, mixed)) ==
        Lines{"valid", "valid", "mismatch", "mismatch"});
}

TEST_CASE("a public proof of possession does not pass for a signed row") {
  const auto key = numbered_key(Suite::g2_pop, 1);
  const json good = proof_row(key);
  const Arguments verify = verify_input_as_json();
  const json padded{with(good, "message", ""), with(good, "signature", ""),
                    with(good, "messages", json::array()), with(signed_row("a"), "proof", "")};
  CHECK(reasons_in(run_pairgate(verify, padded.dump())) == Lines(4, "conflicting_fields"));
  CHECK(reasons_in(run_pairgate(verify + Arguments{"--dst", "TAG"}, line_of(good))) ==
        Lines{"conflicting_fields"});

  const Arguments by_key =
      verify + Arguments{"--suite", "g2-pop", "--public-key", to_hex(key.public_key())};
  const json deed = signed_row("deed", Suite::g2_pop);
  const json file{good, deed, with(good, "public_key", nullptr), with(good, "public_key", "")};
  const Outcome outcome = run_pairgate(by_key, file.dump());
  CHECK(reasons_in(outcome) == Lines{"valid", "valid", "conflicting_fields", "conflicting_fields"});
  CHECK_HAS(outcome.err, "; 1 of the valid rows is a proof of possession, not a signature\n");
  CHECK_HAS(run_pairgate(by_key, line_of(good) + line_of(good)).err, "; 2 of the valid rows are");
  CHECK(run_pairgate(by_key, line_of(deed)).err.starts_with("1 row: 1 valid, 0 invalid\n"));
  const std::string table = "id,message,signature,proof\ndeed,,," + to_hex(key.prove_possession());
  CHECK(reasons_in(run_pairgate(by_key, table)) == Lines{"conflicting_fields"});
}

TEST_CASE("keys that cancel do not sign a repeated message") {
  Bytes key = numbered_key(Suite::g2_pop, 1).public_key();
  const std::string plus = to_hex(key);
  key[0] ^= 0x20;
  const json row{{"suite", "g2-pop"},
                 {"public_keys", {plus, to_hex(key)}},
                 {"messages", {"01", "01"}},
                 {"signature", "c0" + std::string(190, '0')}};
  CHECK(reasons_in(run_pairgate(verify_input_as_json(), line_of(row))) ==
        Lines{"public_key_infinity"});
}

TEST_CASE("combine refuses rows of another suite, signer or tag") {
  const json first =
      with(with(with(signed_row("a"), "key_name", "k"), "key_version", 1), "dst", "TAG");
  const json second = with(first, "message", "00");
  const auto combined = [&](const json& row) {
    return run_pairgate({"combine", "-", "--suite", "g1-basic"}, line_of(first) + line_of(row));
  };
  CHECK(combined(second).status == 0);
  CHECK(combined({{"message", "00"}, {"signature", first.at("signature")}}).status == 0);
  const std::string stranger = to_hex(numbered_key(Suite::g1_basic, 2).public_key());
  const json changes{{"suite", "g1-pop"},      {"key_name", "other"},
                     {"key_version", 2},       {"dst", "OTHER"},
                     {"public_key", stranger}, {"public_keys", json::array({stranger})}};
  for (const auto& change : changes.items()) {
    const Outcome outcome = combined(with(second, change.key(), change.value()));
    CAPTURE(change.key(), outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(outcome.err.find("line 2: ") != std::string::npos);
  }
}

TEST_CASE("verdicts keep their order across many batches") {
  const json good = signed_row("a");
  const Lines rows{line_of(good), line_of(with(good, "message", "00")),
                   line_of(with(good, "message", "0")), line_of(with(good, "signature", "00"))};
  const Lines reasons{"valid", "mismatch", "bad_hex", "signature_length"};
  std::string file;
  Lines expected;
  Seeded random;
  for (std::size_t i = 0; i < 3'000; ++i) {
    const std::size_t kind = i % 499 == 0 ? 1 : std::array{0, 2, 3}[random.below(3)];
    file += rows[kind];
    expected.push_back(reasons[kind]);
  }
  const Outcome outcome = run_pairgate(verify_input_as_json(), file);
  CHECK(reasons_in(outcome) == expected);
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 13);
}

TEST_CASE("the summary names bad rows by line and id, and an id stays text") {
  const json good = signed_row("a");
  const std::string id = "x\x1b[2J\ny";
  const std::string file =
      line_of(good) + '\n' + line_of(with(with(good, "id", id), "message", ""));
  const Arguments arguments = verify_input();
  const Outcome outcome = run_pairgate(arguments, file);
  CHECK(outcome.status == 1);
  CHECK(outcome.out.starts_with(R"(line 3, id "x\u001b[2J\u000ay": mismatch)"));
  CHECK(outcome.out.find("\n2 rows: 1 valid, 1 invalid (1 mismatch)\n") != std::string::npos);
  CHECK(outcome.out.find(" rows/s, " + std::string(kernel_name()) + " kernel") !=
        std::string::npos);
  CHECK(outcome.err.empty());
  CHECK(run_pairgate(arguments + Arguments{"--json"}, file).json_lines().at(1).at("id") == id);
}

TEST_CASE("rows before a fault in the file keep their verdicts") {
  const std::string rows = repeated(line_of(signed_row("a")), 100);
  const Arguments arguments = verify_input_as_json();
  for (const std::string& fault :
       {std::string("{\"sig\":"), line_of(with(signed_row("a"), "suite", ""))}) {
    const Outcome outcome = run_pairgate(arguments, rows + fault);
    CHECK(outcome.status == 2);
    CHECK(reasons_in(outcome) == Lines(100, "valid"));
    CHECK(outcome.err.starts_with("Stopped early, after 100 rows: 100 valid"));
    CHECK(outcome.err.find("pairgate: standard input: line 101: ") != std::string::npos);
  }
}

TEST_CASE("a file with no rows exits 2") {
  const Arguments arguments = verify_input_as_json();
  for (const char* file : {"", "[]", "public_key,message,signature\n"}) {
    const Outcome outcome = run_pairgate(arguments, file);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(outcome.err == "pairgate: standard input: there are no rows to verify\n");
  }
}

TEST_CASE("a row from a pipe is answered before the next one comes") {
  Program program(verify_input_as_json());
  for (std::size_t count = 1; count <= 3; ++count) {
    program.feed(line_of(signed_row("a")));
    REQUIRE(program.wait_for_lines(count));
  }
  CHECK(program.finish().status == 0);
}

TEST_CASE("results that cannot be written are an error") {
  const Arguments arguments = verify_input();
  for (const Arguments& format : {Arguments{}, Arguments{"--json"}}) {
    const Outcome outcome =
        run_pairgate(arguments + format, line_of(signed_row("a")), {.out = "/dev/full", .err = ""});
    CHECK(outcome.status == 2);
    CHECK(outcome.err.find("cannot write to standard output") != std::string::npos);
  }
}

#ifndef PAIRGATE_SANITIZE  // AddressSanitizer holds on to freed memory
TEST_CASE("memory does not grow with the number of bad rows") {
  const std::string rows = repeated("some id,aa,bb,cc\nanother,not hex,bb,cc\n", 100'000);
  Program program(verify_input_as_json() + Arguments{"--suite", "g1-basic"},
                  {.out = "/dev/null", .err = ""});
  program.feed("id,public_key,message,signature\n" + rows);
  const std::size_t early = program.peak_memory_kib();
  for (int round = 0; round < 9; ++round) program.feed(rows);
  // Eight bytes kept for each row would pass this margin.
  CHECK(program.peak_memory_kib() < early + 12'000);
  CHECK(program.finish().err.find("2,000,000 rows: 0 valid") != std::string::npos);
}
#endif

}  // namespace
}  // namespace pairgate::test
