// What takes minutes or hours by a real clock.
#include "console/gate.hpp"

#include <unistd.h>

#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using toll::console::Gate;
using namespace std::chrono_literals;

constexpr Gate::Time dawn{2'000'000'000s};

struct Fixture {
  static Gate open() {
    const auto file =
        std::filesystem::temp_directory_path() / ("pairgate-gate-" + std::to_string(getpid()));
    write_private(file, "right\n", Existing::replace);
    const std::shared_ptr<void> removal(nullptr, [&](void*) { unlink(file.c_str()); });
    return Gate(file);
  }

  std::string cookie_at(Gate::Time time) { return gate.sign_in("right", "here", time).cookie; }

  // How many wrong passwords are looked at before it refuses to.
  int guesses(const std::string& network, Gate::Time time) {
    int count = 0;
    while (count < 100 && gate.sign_in("wrong", network, time).wait == 0s) ++count;
    return count;
  }

  Gate gate = open();
};

TEST_CASE_METHOD(Fixture, "a session ends after half an hour unused") {
  const std::string cookie = cookie_at(dawn);
  CHECK(gate.form_token(cookie, dawn + 29min));
  CHECK(gate.form_token(cookie, dawn + 58min));
  CHECK_FALSE(gate.form_token(cookie, dawn + 88min));
  CHECK_FALSE(gate.form_token(cookie, dawn + 58min));
}

TEST_CASE_METHOD(Fixture, "a session ends after twelve hours, however much it is used") {
  const std::string cookie = cookie_at(dawn);
  for (auto age = 0min; age < 12h; age += 20min) REQUIRE(gate.form_token(cookie, dawn + age));
  CHECK_FALSE(gate.form_token(cookie, dawn + 12h));
}

TEST_CASE_METHOD(Fixture, "the session that was used longest ago makes room") {
  const std::string used = cookie_at(dawn);
  const std::string unused = cookie_at(dawn + 1s);
  REQUIRE(gate.form_token(used, dawn + 2s));
  for (std::size_t i = 1; i < Gate::max_sessions; ++i) cookie_at(dawn + 3s);
  CHECK(gate.form_token(used, dawn + 4s));
  CHECK_FALSE(gate.form_token(unused, dawn + 4s));
}

TEST_CASE_METHOD(Fixture, "after five wrong passwords, one more is heard each half minute") {
  CHECK(guesses("here", dawn) == 5);
  const Gate::Entry early = gate.sign_in("right", "here", dawn + 10s);
  CHECK(early.cookie.empty());
  CHECK(early.wait == 20s);
  CHECK(guesses("there", dawn + 10s) == 5);
  CHECK(guesses("here", dawn + 30s) == 1);

  // An operator who signs in gives a guesser on the same network nothing back.
  CHECK_FALSE(cookie_at(dawn + 60s).empty());
  CHECK(guesses("here", dawn + 60s) == 1);
  CHECK(guesses("here", dawn + 24h) == 5);
  CHECK(gate.sign_in("right", "here", dawn).wait == 30s);
}

TEST_CASE_METHOD(Fixture, "ever more networks get no more guesses") {
  for (std::size_t i = 0; i < Gate::max_networks; ++i) guesses(std::to_string(i), dawn);
  CHECK(guesses("one more", dawn) == 5);
  CHECK(guesses("yet another", dawn) == 0);
  CHECK(guesses("0", dawn) == 0);
}

}  // namespace
}  // namespace pairgate::test
