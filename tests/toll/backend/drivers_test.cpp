// What the toll's table charges for drivers' and readers' calls, and how it slices them. The jobs
// are made and run here, on the books of a real toll, so that no case depends on a race.
#include <csignal>
#include <thread>

#include "service/rate_limiter.hpp"
#include "street.hpp"
#include "toll_api/driver_budgets.hpp"
#include "toll_api/rpc_table.hpp"
#include "toll_store/folder_store.hpp"

namespace pairgate::toll::test {
namespace {

using namespace std::chrono_literals;
using google::protobuf::Message;
using JobPtr = std::unique_ptr<service::Job>;

struct Sender {
  std::string address = "192.0.2.1";
  std::string port = "1";
};

backend::Context::Hooks idle_hooks() {
  backend::Context::Hooks hooks;
  hooks.believes = [](Seconds /*time*/) { return true; };
  hooks.count_issued = hooks.count_returned = hooks.count_sightings = [](double /*count*/) {};
  return hooks;
}

// Returns whether the job needs another slice.
bool run_slice(service::Job& job) {
  while (!*job.plan().gate) std::this_thread::sleep_for(1ms);
  job.run(0);
  return job.next_round() > 0;
}

template <class Action>
std::string reason_of(const Action& action) try {
  action();
  return "OK";
} catch (const Refusal& refusal) {
  if (refusal.reason() == "RATE_LIMITED") CHECK(refusal.retry_after() > 0ms);
  return refusal.reason();
}

template <class Request>
Request with_key(const std::string& key) {
  Request request;
  request.set_unit_key(key);
  return request;
}

class Gate : public Street {
 public:
  explicit Gate(backend::DriverRates rates = {}, v1::Scheme scheme = v1::SCHEME_NO_RECORD)
      : Street(scheme), table_(rpc_table(context_, audit_, rates)) {
    context_.schedule();
  }

  std::vector<const service::Method*> rows() const {
    std::vector<const service::Method*> all;
    for (const service::Service& each : table_.services) {
      for (const service::Method& row : each.methods) all.push_back(&row);
    }
    return all;
  }

  static JobPtr job_of(const service::Method& row, const std::string& bytes,
                       const Sender& sender = {}) {
    const std::string peer = sender.address + ':' + sender.port;
    return std::get<service::Method::MakeJob>(row.handler)(
        {row, bytes, std::make_shared<const callers::Caller>(), peer, sender.address, {}, {}});
  }

  JobPtr job_of(const Message& request, const Sender& sender = {}) const {
    for (const service::Method* row : rows()) {
      if (row->name + "Request" == request.GetDescriptor()->name())
        return job_of(*row, request.SerializeAsString(), sender);
    }
    throw std::logic_error("no row takes this request");
  }

  // Each reply is held against what was charged for it.
  static std::string finish(service::Job& job) {
    while (run_slice(job)) {
    }
    std::string response = job.respond();
    CHECK(response.size() <= job.plan().memory + job.plan().working_memory);
    return response;
  }

  std::string outcome(const Message& request, const Sender& sender = {}) const {
    return reason_of([&] { finish(*job_of(request, sender)); });
  }

  // It gives up after far more calls than any limit here allows.
  std::string first_other_than(const std::string& usual, const Message& request,
                               const Sender& sender = {}) const {
    std::string reason = usual;
    for (int i = 0; i < 500 && reason == usual; ++i) reason = outcome(request, sender);
    return reason;
  }

  void open_settlement() {
    set_time(settlement_start(period));
    while (!context_.scrubber.finds_sound()) std::this_thread::sleep_for(10ms);
  }

  std::int64_t count(const char* query) const { return books().integer(query); }

  static v1::IssueTokensRequest order(const Driver& driver, int count) {
    auto request = with_key<v1::IssueTokensRequest>(driver.key);
    request.set_period(1);
    request.set_first_index(1 << 20);
    for (int i = 0; i < count; ++i)
      request.add_blinded_messages(text_of(driver.tokens.front().signature));
    return request;
  }

 private:
  backend::FolderStore store_{data()};
  telemetry::AuditLog audit_{folder() / "audit"};
  backend::Context context_{store_, Client({.server = signer().address(), .insecure = true}),
                            [this] { return now(); }, idle_hooks()};
  service::RpcTable table_;
};

const std::string wrong_key(32, 'x');

TEST_CASE("a unit takes turns and pays as itself, from any address, and only with its key") {
  Gate gate({.unit = 1, .address = 0});
  const Driver greedy = gate.driver("GREEDY", 0);
  const Driver modest = gate.driver("MODEST", 0);
  const auto holder = [&](const std::string& key) {
    return gate.job_of(with_key<v1::GetUnitRequest>(key))->plan().holder;
  };
  CHECK(holder(greedy.key).empty());
  for (const std::string& key : {greedy.key, modest.key, wrong_key})
    gate.outcome(with_key<v1::GetUnitRequest>(key));
  CHECK(holder(wrong_key).empty());
  CHECK_FALSE(holder(greedy.key).empty());
  CHECK(holder(greedy.key) != holder(modest.key));

  // A call that never began, as when the queue is full, costs nothing.
  for (int i = 0; i < 100; ++i) holder(greedy.key);
  const auto request = with_key<v1::GetUnitRequest>(greedy.key);
  CHECK(gate.outcome(request) == "OK");

  CHECK(gate.first_other_than("OK", request) == "RATE_LIMITED");
  CHECK(reason_of([&] { gate.job_of(with_key<v1::SettleRequest>(greedy.key), {"192.0.2.2"}); }) ==
        "RATE_LIMITED");
  CHECK(gate.outcome(with_key<v1::GetUnitRequest>(modest.key)) == "OK");
}

TEST_CASE("wrong keys use up their address's budget, and lock out nobody who is honest there") {
  Gate gate({.address = 2});
  const Driver honest = gate.driver("HONEST", 0);
  const auto guess = with_key<v1::GetUnitRequest>(wrong_key);
  auto enrolment = with_key<v1::EnrolRequest>(std::string(32, 'n'));
  CHECK(gate.outcome(enrolment) == "UNKNOWN_CODE");
  CHECK(gate.first_other_than("UNKNOWN_UNIT", guess) == "RATE_LIMITED");
  CHECK(gate.outcome(guess, {.port = "2"}) == "RATE_LIMITED");
  CHECK(gate.outcome(enrolment) == "RATE_LIMITED");
  CHECK(gate.outcome(guess, {"192.0.2.2"}) == "UNKNOWN_UNIT");

  CHECK(gate.outcome(with_key<v1::GetUnitRequest>(honest.key)) == "OK");
  CHECK(gate.outcome(v1::GetScheduleRequest()) == "OK");
  enrolment.set_code(gate.import("NEW").code());
  CHECK(gate.outcome(enrolment) == "OK");
  CHECK_FALSE(gate.job_of(enrolment)->plan().holder.empty());
  // A unit that the books have lost gets to show its receipt.
  CHECK(gate.outcome(with_key<v1::PresentReceiptsRequest>(wrong_key)) == "UNKNOWN_UNIT");
}

TEST_CASE("a wrong key that comes again reaches no worker, and is served once it is enrolled") {
  Gate gate({.address = 1});
  const std::string code = gate.import("LATE").code();
  const auto guess = with_key<v1::GetUnitRequest>(wrong_key);
  CHECK(gate.first_other_than("UNKNOWN_UNIT", guess) == "RATE_LIMITED");
  CHECK(reason_of([&] { gate.job_of(guess); }) == "RATE_LIMITED");
  auto enrolment = with_key<v1::EnrolRequest>(wrong_key);
  CHECK(gate.outcome(enrolment) == "RATE_LIMITED");
  enrolment.set_code(code);
  SECTION("here") { CHECK(gate.outcome(enrolment) == "OK"); }
  SECTION("by another process") {
    gate.enrol(code, wrong_key);
    std::this_thread::sleep_for(backend::WrongGuesses::lifetime);
  }
  CHECK(gate.outcome(guess) == "OK");
}

TEST_CASE("a passage whose owner comes back during its upload is held, and matched later") {
  Gate gate({}, v1::SCHEME_SPOT_RECORD);
  const Driver driver = gate.driver("BACK", 1);
  const auto presented = with_key<v1::PresentReceiptsRequest>(driver.key);
  gate.link().call<v1::BeginRecoveryResponse>(v1::BeginRecoveryRequest());
  gate.link().call<v1::PresentReceiptsResponse>(presented);
  gate.link().call<v1::EndRecoveryResponse>(v1::EndRecoveryRequest());

  v1::UploadRequest upload;
  upload.set_reader("gate-1");
  upload.set_queue_id("queue");
  upload.set_clock_time(gate.now());
  for (std::size_t i = 0; i < 300; ++i) {  // more than one slice screens
    *upload.add_records() =
        i == 0 ? Street::passage(driver, 0, gate.now()) : Street::record_at(gate.now(), ring);
    upload.mutable_records()->rbegin()->set_sequence(i + 1);
  }
  upload.mutable_records(0)->set_plate("BACK");
  const JobPtr job = gate.job_of(upload);
  gate.count("UPDATE vehicles SET plate_key = 'x' || plate_key RETURNING id");
  REQUIRE(run_slice(*job));
  gate.count("UPDATE vehicles SET plate_key = substr(plate_key, 2) RETURNING id");
  Gate::finish(*job);
  CHECK(gate.count("SELECT sum(suspicions) FROM traffic") == 0);
  REQUIRE(gate.count("SELECT count(*) FROM held_passages") == 1);

  SECTION("by receipts that bring no news") { CHECK(gate.outcome(presented) == "OK"); }
  SECTION("by settling with nothing to return") {
    gate.open_settlement();
    auto request = with_key<v1::SettleRequest>(driver.key);
    request.set_period(1);
    gate.outcome(request);
  }
  CHECK(gate.count("SELECT count(*) FROM held_passages") == 0);
  CHECK(gate.count("SELECT sum(sightings) FROM traffic") == 1);
}

TEST_CASE("a flood for the schedule leaves a new connection at its address served") {
  const Gate gate({.address = 1});
  CHECK(gate.first_other_than("OK", v1::GetScheduleRequest()) == "RATE_LIMITED");
  CHECK(gate.outcome(v1::GetScheduleRequest(), {.port = "2"}) == "OK");
}

TEST_CASE("every call that needs no login is limited for strangers, unless the rate is 0") {
  const std::uint32_t rate = GENERATE(0, 1);
  const Gate gate({.address = rate});
  for (const service::Method* row : gate.rows()) {
    if (row->operation != service::anyone) continue;
    INFO(row->name);
    const auto call = [&] { Gate::finish(*Gate::job_of(*row, "", {row->name})); };
    bool is_limited = false;
    for (int i = 0; i < 100 && !is_limited; ++i) is_limited = reason_of(call) == "RATE_LIMITED";
    CHECK(is_limited == (rate != 0));
  }
}

TEST_CASE("the default rates let a fleet at one address start, and a unit have its month") {
  Gate gate;
  for (int i = 0; i < 10'000; ++i) gate.job_of(v1::GetScheduleRequest());
  const Driver driver = gate.driver("FLEET", 1);
  gate.outcome(with_key<v1::GetUnitRequest>(driver.key));
  const auto order = Gate::order(driver, 2600);
  const auto returns =
      gate.request_of<v1::ReturnTokensRequest>(driver, std::vector(2600, driver.tokens.front()));
  std::vector<JobPtr> charged;
  for (int i = 0; i < 10; ++i) {
    CHECK_NOTHROW(charged.push_back(gate.job_of(order)));
    CHECK_NOTHROW(charged.push_back(gate.job_of(returns)));
  }
}

TEST_CASE("a call is charged by its worst case") {
  Gate gate;
  const Driver driver = gate.driver("DEAR", 1);
  const auto plan = [&](const Message& request) { return gate.job_of(request)->plan(); };
  auto order = Gate::order(driver, 1000);
  CHECK(plan(order).items >= 1000);
  CHECK(gate.outcome(order) == "OK");
  for (std::string& each : *order.mutable_blinded_messages()) each.resize(384);
  CHECK(plan(order).items >= 10'000);

  const std::vector tokens(1000, driver.tokens.front());
  CHECK(plan(gate.request_of<v1::ReturnTokensRequest>(driver, tokens)).items >= 4000);
  CHECK(plan(gate.request_of<v1::SurrenderTokensRequest>(driver, tokens)).items >= 4000);
  CHECK(plan(with_key<v1::ListCasesRequest>(driver.key)).memory >= max_broadcast_bytes * 20 * 100);
  const service::Job::Plan unproven = plan(with_key<v1::ListCasesRequest>(wrong_key));
  CHECK(unproven.memory < 10'000);
  CHECK(unproven.working_memory >= max_broadcast_bytes * 20 * 100);
  auto statement = with_key<v1::GetStatementRequest>(driver.key);
  statement.set_page_size(UINT32_MAX);
  CHECK(plan(statement).memory >= std::size_t{1000} * 2000);
  CHECK(plan(statement).memory < 4 << 20);

  v1::Tariff large = sample_tariff();
  for (int i = 0; i < 1000; ++i) {
    *large.add_zones() = large.zones(0);
    large.mutable_zones()->rbegin()->set_name("z" + std::to_string(i));
  }
  gate.announce("june", dawn + 2 * day, v1::SCHEME_NO_RECORD, large);
  v1::GetScheduleRequest schedule;
  schedule.set_start(2);
  CHECK(gate.outcome(schedule) == "OK");  // which reads the new entry
  CHECK(plan(schedule).memory < 10'000);
  CHECK(Gate::finish(*gate.job_of(v1::GetScheduleRequest())).size() > 50'000);
}

TEST_CASE("a wrong key is refused in the first slice, before its request is worked on") {
  Gate gate;
  Driver driver = gate.driver("STOLEN", 1);
  driver.key = wrong_key;
  const auto first_slice = [&](const Message& request) {
    return reason_of([&] { run_slice(*gate.job_of(request)); });
  };
  const std::vector tokens(1000, driver.tokens.front());
  CHECK(first_slice(Gate::order(driver, 1000)) == "UNKNOWN_UNIT");
  CHECK(first_slice(gate.request_of<v1::ReturnTokensRequest>(driver, tokens)) == "UNKNOWN_UNIT");
  CHECK(first_slice(gate.request_of<v1::SurrenderTokensRequest>(driver, tokens)) == "UNKNOWN_UNIT");
  auto presented = with_key<v1::PresentReceiptsRequest>(wrong_key);
  v1::ReceiptBody forged;
  forged.mutable_enrolled()->set_plate("STOLEN");
  presented.mutable_enrolment()->set_body(forged.SerializeAsString());
  presented.add_receipts()->set_body("\xff, which is not even opened");
  CHECK(first_slice(presented) == "UNKNOWN_UNIT");
}

TEST_CASE("tokens are judged in slices, and count once however their calls end or overlap") {
  Gate gate;
  const Driver driver = gate.driver("SLICED", 1200);
  std::vector<HeldToken> tokens = Street::sorted(driver.tokens);
  for (const std::size_t bad : {0, 1023, 1024, 1199}) tokens[bad].signature = tokens[5].signature;
  gate.open_settlement();
  const auto returns = gate.request_of<v1::ReturnTokensRequest>(driver, tokens);

  // Each is cancelled once its last verdict is in.
  const auto cancel = [&](const Message& request) {
    const JobPtr job = gate.job_of(request);
    REQUIRE(run_slice(*job));
    while (!*job->plan().gate) std::this_thread::sleep_for(1ms);
  };
  cancel(gate.request_of<v1::SurrenderTokensRequest>(driver, tokens));
  cancel(returns);
  CHECK(gate.count("SELECT count(*) FROM blocked") == 0);
  CHECK(gate.count("SELECT returned FROM bills") == 0);

  const std::array twins{gate.job_of(returns), gate.job_of(returns)};
  for (const JobPtr& job : twins) REQUIRE(run_slice(*job));
  for (const JobPtr& job : twins) Gate::finish(*job);
  const v1::Bill bill = gate.settle(driver);
  CHECK(bill.refunded() == 1196);
  CHECK(bill.invalid() == 4);
}

TEST_CASE("no worker waits for a long signing, and one that is cancelled in time costs nothing") {
  Gate gate;
  const Driver driver = gate.driver("PATIENT", 1);
  auto order = Gate::order(driver, 600);
  gate.signer().process().freeze();
  const JobPtr first = gate.job_of(order);
  CHECK(run_slice(*first));
  order.set_first_index(1 << 21);
  CHECK(run_slice(*gate.job_of(order)));
  CHECK(gate.outcome(with_key<v1::GetUnitRequest>(driver.key)) == "OK");
  CHECK_FALSE(*first->plan().gate);
  gate.signer().process().send_signal(SIGCONT);

  Gate::finish(*first);
  order.set_first_index(1 << 22);
  CHECK(gate.outcome(order) == "OK");
  CHECK(gate.count("SELECT issued FROM bills") == 1 + 2 * 600);
}

TEST_CASE("an upload is screened in slices, and stores nothing before its last") {
  Gate gate;
  const Driver driver = gate.driver("HEARD", 600);
  v1::UploadRequest upload;
  upload.set_reader("gate-1");
  upload.set_queue_id("queue");
  upload.set_clock_time(gate.now());
  for (std::size_t i = 0; i < driver.tokens.size(); ++i) {
    *upload.add_records() = Street::passage(driver, i, gate.now());
    upload.mutable_records()->rbegin()->set_sequence(i + 1);
  }
  const JobPtr job = gate.job_of(upload);
  CHECK(job->plan().items == 1200);
  int slices = 1;
  for (; run_slice(*job); ++slices) REQUIRE(gate.count("SELECT count(*) FROM traffic") == 0);
  CHECK(slices > 4);
  CHECK(gate.count("SELECT sum(sightings) FROM traffic") == 600);
}

TEST_CASE("the table of known units forgets only those that have not called for longest") {
  const auto unit = [](std::size_t number) {
    Digest digest{};
    for (std::size_t i = 0; i < sizeof number; ++i)
      digest[i] = static_cast<std::uint8_t>(number >> (8 * i));
    return digest;
  };
  backend::KnownUnits known;
  for (std::size_t i = 0; i < 2 * backend::KnownUnits::generation + 10; ++i) {
    known.remember(unit(i));
    if (i % 1000 == 0) REQUIRE(known.knows(unit(0)));
  }
  CHECK_FALSE(known.knows(unit(1)));
  CHECK(known.knows(unit(backend::KnownUnits::generation + 10)));
}

TEST_CASE("a rate limiter forgets full accounts, and keeps the largest debts within its bound") {
  const service::RateLimiter::Time start{};
  service::RateLimiter rates(10s);
  CHECK(rates.charge("greedy", 1, 10'000, start) == 0ms);
  std::size_t most = 0;
  for (std::size_t i = 0; i < 2 * service::RateLimiter::max_accounts; ++i) {
    rates.charge(std::to_string(i), 1, 1, start);
    most = std::max(most, rates.accounts());
  }
  CHECK(most <= service::RateLimiter::max_accounts);
  for (std::size_t i = 0; i < service::RateLimiter::max_accounts; ++i)
    rates.charge("later " + std::to_string(i), 1000, 1, start + 2s + i * 1ms);
  CHECK(rates.accounts() < 100);
  CHECK(rates.charge("greedy", 1, 1, start + 1min) == 9931s);
}

}  // namespace
}  // namespace pairgate::toll::test
