#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "service/budget.hpp"
#include "service/limits.hpp"
#include "support/catch.hpp"
#include "transport/framing.hpp"
#include "transport/quota.hpp"
#include "transport/throttle.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using transport::Holder;
using transport::Quota;
using Names = std::vector<std::string>;

struct Tenants {
  explicit Tenants(Quota::Capacity capacity) : quota(capacity, [] {}) {}

  Quota::Hold& add(const std::string& name, const Holder& holder, std::size_t amount,
                   std::size_t kind = 0) {
    Quota::Hold& hold = holds.emplace_back(quota, [this, name] { evicted.push_back(name); });
    hold.set(holder, kind, amount);
    return hold;
  }

  Quota quota;
  std::list<Quota::Hold> holds;
  Names evicted;
};

TEST_CASE("a full quota evicts the stillest hold of whoever has most, and never refuses") {
  Tenants all({10, 10, 10});
  all.add("oldest", {"light"}, 2);
  Quota::Hold& first = all.add("first", {"heavy"}, 4);
  all.add("second", {"heavy"}, 4);
  first.set({"heavy"}, 0, 4);
  CHECK(all.evicted.empty());
  all.add("newcomer", {"new"}, 1);
  CHECK(all.evicted == Names{"second"});
  CHECK(all.quota.held(false) == 7);

  // What is evicted cannot come back.
  std::next(all.holds.begin(), 2)->set({"heavy"}, 0, 3);
  CHECK(all.quota.held(false) == 7);
}

TEST_CASE("among holders who have the same, the one who came first gives way") {
  Tenants all({3, 3, 3});
  for (const char* name : {"b", "c", "a", "e", "d", "f"}) all.add(name, {name}, 1);
  CHECK(all.evicted == Names{"b", "c", "a"});
}

TEST_CASE("a flood of one kind leaves the other kinds at its address alone") {
  Tenants all({100, 100, 4});
  all.add("upload", {"shared"}, 1, 1);
  for (int i = 0; i < 5; ++i) all.add(std::to_string(i), {"shared"}, 1);
  CHECK(all.evicted == Names{"0", "1"});
}

TEST_CASE("strangers cannot push out callers past their third, nor callers strangers within it") {
  Tenants all({9, 9, 9});
  for (int i = 0; i < 6; ++i) all.add("caller", {"alice", true}, 1);
  for (int i = 0; i < 50; ++i) all.add("stranger", {std::to_string(i)}, 1);
  CHECK(all.evicted == Names(47, "stranger"));
  all.evicted.clear();
  for (int i = 0; i < 50; ++i) all.add("caller", {"alice", true}, 1);
  CHECK(all.evicted == Names(50, "caller"));

  all.quota.shed(100);
  CHECK(all.quota.held(false) == 0);
  CHECK(all.quota.held(true) == 6);
}

TEST_CASE("whatever holds do, a quota counts exactly those that stand, within its bounds") {
  struct Model {
    Holder holder;
    std::size_t amount = 0;
    bool is_evicted = false;
    std::optional<Quota::Hold> hold;
  };
  Quota quota({300, 100, 60}, [] {});
  std::vector<Model> models(40);
  std::mt19937 random(17);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int step = 0; step < 5000; ++step) {
    Model& model = models[random() % models.size()];
    if (!model.hold || model.is_evicted) {
      model.is_evicted = false;
      model.hold.emplace(quota, [&model] { model.is_evicted = true; });
    }
    model.holder = {std::to_string(random() % 3), random() % 2 == 0};
    model.amount = random() % 70;
    model.hold->set(model.holder, random() % Quota::kinds, model.amount);

    std::map<Holder, std::size_t> shares;
    std::array<std::size_t, 2> totals{};
    for (const Model& each : models) {
      if (each.is_evicted) continue;
      shares[each.holder] += each.amount;
      totals.at(each.holder.is_known ? 1 : 0) += each.amount;
    }
    const auto fits = [](const auto& share) { return share.first.is_known || share.second <= 60; };
    REQUIRE((quota.held(false) == totals[0] && quota.held(true) == totals[1] && totals[0] <= 100 &&
             totals[0] + totals[1] <= 300 && std::ranges::all_of(shares, fits)));
  }
}

TEST_CASE("a holder gets a quarter of a thread after its burst, however many connections it has") {
  const std::size_t connections = GENERATE(1, 50);
  transport::Throttle throttle;
  const transport::Clock::time_point origin = transport::Clock::time_point() + 1h;
  transport::Clock::time_point now = origin;
  std::vector<std::pair<transport::Clock::time_point, bool>> wakes(connections, {now, false});
  int turns = 0;
  for (; now < origin + 20s; ++turns) {
    auto& [time, is_resting] = *std::ranges::min_element(wakes);
    if (is_resting) throttle.wake({"flood"});
    now = std::max(now, time) + 1ms;
    time = now + throttle.rest_after({"flood"}, 1ms, now);
    is_resting = time > now;
  }
  CHECK(turns > 5000);
  CHECK(turns < 7000);
  CHECK(throttle.rest_after({"another"}, 1ms, now) == 0s);
  CHECK(throttle.rest_after({"flood"}, 10us, now) <= 40us * (connections + 1));

  throttle.tidy(now + 1min);
  CHECK(throttle.size() == 1);  // some of the flood's connections still rest
}

TEST_CASE("messages are cut out however their bytes arrive") {
  const Names sent{"", "one", std::string(70'000, 'x'), "last"};
  std::string bytes;
  for (const std::string& each : sent) bytes += transport::prefix_for(each.size()) + each;
  const std::size_t piece = GENERATE(1, 7, 16'384, 1 << 20);
  transport::MessageReader reader;
  Names taken;
  for (std::size_t i = 0; i < bytes.size(); i += piece) {
    reader.append(std::string_view(bytes).substr(i, piece));
    while (const auto message = reader.take()) taken.emplace_back(message->view());
  }
  CHECK(taken == sent);
  CHECK(reader.memory() == 0);

  reader.append(transport::prefix_for(700 << 20));
  reader.append("begun");
  CHECK(reader.memory() < 100);
}

TEST_CASE("timeouts and status messages are spelled as gRPC has them") {
  using transport::parse_timeout;
  CHECK(parse_timeout("2H") == 2h);
  CHECK(parse_timeout("3M") == 3min);
  CHECK(parse_timeout("4S") == 4s);
  CHECK(parse_timeout("5m") == 5ms);
  CHECK(parse_timeout("99999999u") == 99'999'999us);
  CHECK(parse_timeout("7n") == 7ns);
  for (const char* none : {"", "S", "5", "5s", "-5S", "5 S", "24H", "99999999999999999999H"})
    CHECK_FALSE(parse_timeout(none));
  CHECK(transport::percent_encoded(" 5% of é\n ") == "%205%25 of %C3%A9%0A%20");
}

TEST_CASE("a budget counts working memory only for as many requests as can have begun") {
  service::Budget budget(400, 2);
  std::vector<service::Budget::Lease> leases;
  while (auto lease = budget.lease("a", 10, 30)) leases.push_back(std::move(lease));
  CHECK(leases.size() == 14);
  CHECK(budget.held() == 14 * 10 + 2 * 30);
  CHECK_FALSE(budget.is_roomy("a"));
  leases.resize(4);
  CHECK(budget.is_roomy("a"));
  leases.push_back(budget.lease("a", 10, 70));
  CHECK(budget.held() == 5 * 10 + 2 * 70);
  leases.clear();
  CHECK(budget.held() == 0);
}

TEST_CASE("the shares of the memory add up to the setting, and one that is set stands") {
  service::Limits limits;
  limits.memory_bytes = GENERATE(as<std::size_t>(), 128, 768, 5000) << 20;
  limits.has_streams = GENERATE(true, false);
  const service::Limits all = limits.shared_out();
  const std::size_t sum = all.quick_queue_bytes + all.bulk_queue_bytes + all.admin_queue_bytes +
                          (all.has_streams ? all.stream_queue_bytes : 0) +
                          all.stranger_queue_bytes + all.transport.traffic_bytes +
                          all.transport.connections * transport::connection_allowance_bytes;
  CHECK(sum <= limits.memory_bytes);
  CHECK(sum > limits.memory_bytes / 10 * 9);
  limits.bulk_queue_bytes = 5;
  CHECK(limits.shared_out().bulk_queue_bytes == 5);
}

}  // namespace
}  // namespace pairgate::test
