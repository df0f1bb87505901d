#include "races.hpp"

#include <sys/resource.h>

#include <fstream>
#include <stdexcept>

#include "in_process.hpp"

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
namespace pairgate::bench {
namespace {

constexpr std::size_t singles = 64;
constexpr std::size_t pairings = 200;
constexpr std::size_t callers = 256;
constexpr std::size_t calls_each = 16;
constexpr std::size_t small_batch = 64;
// The first multiple of the usual batch above 100,000.
constexpr std::size_t large_batch = 98 * batch_size;

Timed on_peer(test::BlstPeer& peer, const char* work, const Workload& workload) {
  // A baseline that skipped its check would be fast and prove nothing.
  if (!time_on(peer, work, with_bad_signatures(workload.first(8), 1)).starts_with("invalid"))
    throw std::runtime_error("a peer's baseline accepted a bad signature");
  return [&peer, work, workload] {
    return seconds_each(time_on(peer, work, workload), workload.items.size());
  };
}

Race pairing_race(const bls12_381::Engine& engine, test::BlstPeer& peer, std::size_t step,
                  const Target& target) {
  const auto ours = [&engine, step] { return time_pairings(engine, pairings, step); };
  const auto rival = [&peer] {
    return seconds_each(peer.ask("time pairings", std::to_string(pairings)), pairings);
  };
  return {step == 1 ? "one pairing" : "many independent pairings", std::string(engine.kernel),
          [=] { return Round{ours, rival}; }, target};
}

// Of this process's children that have ended.
double children_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// In single calls, with one in flight for each caller.
void send_each_once(load::Connection& connection, const load::Requests& requests) {
  std::size_t sent = 0;
  std::string fault;
  for (std::size_t answered = 0; answered < requests.size(); ++answered) {
    for (; sent < std::min(answered + callers, requests.size()); ++sent) {
      const auto now = load::Clock::now();
      connection.send(requests, {now, sent, 1}, now + std::chrono::minutes(1));
    }
    const load::Answer answer = connection.receive();
    if (answer.failure) {
      fault = std::string("some calls got no verdict: ") + answer.failure->what();
    } else if (!answer.valid.at(0)) {
      fault = "Pairgate gave a wrong verdict";
    }
  }
  if (!fault.empty()) throw std::runtime_error(fault);
}

}  // namespace

std::string time_on(test::BlstPeer& blst, const char* work, const Workload& workload) {
  std::vector<Bytes> keys;
  std::vector<Bytes> messages;
  std::vector<Bytes> signatures;
  for (const VerifyItem& item : workload.items) {
    keys.push_back(item.public_key);
    messages.push_back(item.message.value_or(Bytes()));
    signatures.push_back(item.signature);
  }
  return blst.ask("time", work, keys, messages, signatures);
}

std::vector<Race> Races::against_blst() {
  const auto row = [this](const char* name, double target, const std::function<Round()>& prepare) {
    return Race{name, usual_.kernel, prepare, target > 0 ? Target{target, "ifma"} : Target()};
  };
  std::vector<Race> races{
      one_key_race(usual_, blst_, {5, "ifma"}),
      row("one key, G1, batches of 64", 3.5, [this] { return small_batches_round(); }),
      row("distinct keys, G2", 3.5,
          [this] { return known_keys_round("checked_keys", fresh_signatures(g2_signers_)); }),
      row("distinct keys, G1", 3.5,
          [this] { return known_keys_round("checked_keys_g1", fresh_signatures(g1_signers_)); }),
      row("distinct keys, never seen, G2", 0,
          [this] {
            const Workload workload = fresh_signatures(new_keys(Suite::g2_basic, batch_size));
            return Round{usual_.verifying(workload), on_peer(blst_, "new_keys", workload)};
          }),
      row("one message, distinct keys, G2", 3,
          [this] { return known_keys_round("one_message", fresh_attestations(g2_signers_)); }),
      row("one key, G1, all bad", 3,
          [this] {
            const Workload workload = fresh_signatures(one_key_);
            return Round{usual_.verifying(with_bad_signatures(workload, batch_size)),
                         on_peer(blst_, "one_by_one", workload.first(callers))};
          }),
      row("256 callers, single calls, G1", 8, [this] { return callers_round(); }),
      row("batch signing, G1", 4.5, [this] { return signing_round(); }),
      pairing_race(engines::engine(), blst_, pairings, {3.5, "ifma"})};
  add_single_races(races, blst_);
  if (spare_adx_engine()) on_adx_.emplace(std::vector<std::string>{"PAIRGATE_KERNEL=adx"});
  Server& server = on_adx_ ? *on_adx_ : usual_;
  if (server.kernel == "adx") races.push_back(one_key_race(server, blst_, {1.3, "adx"}));
  return races;
}

std::vector<Race> Races::against_mcl() {
  std::vector<Race> races{one_key_race(usual_, mcl_, {5, "ifma"})};
  add_single_races(races, mcl_);
  return races;
}

void Races::add_single_races(std::vector<Race>& races, Peer& peer) {
  races.push_back(pairing_race(engines::engine(), peer, 1, {2.5, "ifma"}));
  races.push_back(single_race(engines::engine(), peer, {2, "ifma"}));
  const bls12_381::Engine* adx = usual_.kernel == "adx" ? &engines::engine() : spare_adx_engine();
  if (!adx) return;
  races.push_back(pairing_race(*adx, peer, 1, {0.95, "adx"}));
  races.push_back(single_race(*adx, peer, {0.95, "adx"}));
}

std::vector<Race> Races::against_clean_batches() {
  const auto row = [this](const char* name, double most, const std::function<Workload()>& spoiled) {
    const auto prepare = [this, spoiled] {
      return Round{usual_.verifying(spoiled()), usual_.verifying(fresh_signatures(one_key_))};
    };
    return Race{name, usual_.kernel, prepare, {most, usual_.kernel, true}};
  };
  const auto with_bad = [this](std::size_t count) {
    return [this, count] { return with_bad_signatures(fresh_signatures(one_key_), count); };
  };
  const auto with_outsider = [this] {
    Workload workload = fresh_signatures(one_key_);
    Bytes& signature = workload.items[0].signature;
    signature = blst_.ask_bytes("point outside_subgroup", signature);
    workload.valid[0] = false;
    return workload;
  };
  return {row("1 bad signature", 1.5, with_bad(1)),
          row("1 signature outside the subgroup", 1.5, with_outsider),
          row("1% bad signatures", 4, with_bad(batch_size / 100))};
}

std::vector<Race> Races::scaling() {
  const auto threads = [this] {
    const Workload workload = fresh_signatures(one_key_);
    return Round{[=] { return time_threads(workload, 2); },
                 [=] { return time_threads(workload, 1); }};
  };
  const auto sizes = [this] {
    const Workload workload = fresh_signatures(one_key_, large_batch);
    return Round{[=] { return time_batches(workload, large_batch); },
                 [=] { return time_batches(workload, batch_size); }};
  };
  const std::string& kernel = usual_.kernel;
  return {{"two threads; one", kernel, threads, {1.8, kernel}},
          {"a batch of 100,352; of 1,024", kernel, sizes, {1, kernel}},
          {"pairgate verify; its server", kernel, [this] { return command_round(); }, {5, kernel}}};
}

Timed Races::Server::verifying(const Workload& workload, std::size_t step) {
  return [this, workload, step] {
    const double start = process.cpu_seconds();
    const std::vector<Verdict> verdicts =
        in_steps(workload.items, step, [this](auto batch) { return client.verify_batch(batch); });
    const double seconds = process.cpu_seconds() - start;
    workload.check(verdicts);
    return seconds / static_cast<double>(verdicts.size());
  };
}

Race Races::one_key_race(Server& server, Peer& peer, const Target& target) {
  const auto prepare = [this, &server, &peer] {
    const Workload workload = fresh_signatures(one_key_);
    return Round{server.verifying(workload), on_peer(peer, "one_key", workload)};
  };
  return {"one key, G1", server.kernel, prepare, target};
}

Race Races::single_race(const bls12_381::Engine& engine, Peer& peer, const Target& target) {
  const auto prepare = [this, &engine, &peer] {
    const Workload workload = fresh_signatures(one_key_, singles);
    return Round{[&engine, workload] { return time_singles(engine, workload); },
                 on_peer(peer, "one_by_one", workload)};
  };
  return {"one verification, G1", std::string(engine.kernel), prepare, target};
}

Round Races::known_keys_round(const char* work, const Workload& workload) {
  // Other rows may have pushed these keys out of the server's cache.
  const bool is_in_g1 = parse_suite(workload.items[0].suite) == Suite::g1_basic;
  usual_.verifying(fresh_signatures(is_in_g1 ? g1_signers_ : g2_signers_))();
  return {usual_.verifying(workload), on_peer(blst_, work, workload)};
}

Round Races::small_batches_round() {
  std::vector<Timed> batches;
  while (batches.size() < batch_size / small_batch)
    batches.push_back(on_peer(blst_, "one_key", fresh_signatures(one_key_, small_batch)));
  const auto rival = [batches] {
    double seconds = 0;
    for (const Timed& batch : batches) seconds += batch();
    return seconds / static_cast<double>(batches.size());
  };
  return {usual_.verifying(fresh_signatures(one_key_), small_batch), rival};
}

Round Races::callers_round() {
  const Workload workload = fresh_signatures(one_key_, callers * calls_each);
  load::Corpus corpus{{.size = workload.items.size()}, {}};
  for (const VerifyItem& item : workload.items)
    corpus.items.push_back({item.public_key, item.message.value_or(Bytes()), item.signature});
  const auto ours = [this, requests = load::Requests(corpus, 0)] {
    const double start = usual_.process.cpu_seconds();
    send_each_once(callers_, requests);
    const double seconds = usual_.process.cpu_seconds() - start;
    return seconds / static_cast<double>(requests.size());
  };
  return {ours, on_peer(blst_, "one_by_one", workload.first(callers))};
}

Round Races::signing_round() {
  std::vector<Bytes> messages;
  std::vector<Bytes> signatures;
  for (const VerifyItem& item : fresh_signatures(one_key_).items) {
    messages.push_back(item.message.value_or(Bytes()));
    signatures.push_back(item.signature);
  }
  const auto ours = [this, messages, signatures] {
    const double start = usual_.process.cpu_seconds();
    const SignedBatch batch = usual_.client.sign_batch(stored_key_.name, messages);
    const double seconds = usual_.process.cpu_seconds() - start;
    if (batch.signatures != signatures) throw std::runtime_error("Pairgate gave a wrong signature");
    return seconds / batch_size;
  };
  const auto rival = [this, messages, signatures] {
    const ByteView secret = one_key_.front().bytes();
    const std::vector<Bytes> secrets{{secret.begin(), secret.end()}};
    return seconds_each(blst_.ask("time signing", secrets, messages, signatures), batch_size);
  };
  return {ours, rival};
}

// One run gives both sides' times, so it is made here.
Round Races::command_round() {
  const test::ScratchFolder folder;
  const std::string file = folder.path() / "rows.csv";
  std::ofstream rows(file);
  rows << "public_key,message,signature\n";
  for (const VerifyItem& item : fresh_signatures(one_key_, large_batch).items) {
    rows << test::to_hex(item.public_key) << ',' << test::to_hex(item.message.value_or(Bytes()))
         << ',' << test::to_hex(item.signature) << '\n';
  }
  rows.close();

  double command = -children_cpu_seconds();
  double server = -usual_.process.cpu_seconds();
  test::ChildProcess verify({PAIRGATE_PROGRAM, "--server", usual_.process.address(), "--insecure",
                             "--json", "verify", file, "--suite", "g1-basic"});
  if (verify.wait() != 0) throw std::runtime_error("pairgate failed: " + verify.standard_error());
  command += children_cpu_seconds();
  server += usual_.process.cpu_seconds();
  return {[command] { return command / large_batch; }, [server] { return server / large_batch; }};
}

}  // namespace pairgate::bench
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
