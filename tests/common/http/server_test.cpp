// The console's tests cover HTTPS.
#include "http/server.hpp"

#include <arpa/inet.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <ctime>
#include <semaphore>
#include <thread>

#include "base/file_descriptor.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"

namespace pairgate::http {
namespace {

using namespace std::chrono_literals;

// More than a socket's buffers hold.
constexpr std::size_t large_body = 32 << 20;

struct Peer {
  Peer() = default;
  Peer(const Server& server, std::string_view request) { ask(server, request); }

  void ask(const Server& server, std::string_view request) const {
    sockaddr_in address{AF_INET, htons(server.address().port), {htonl(INADDR_LOOPBACK)}, {}};
    const timeval patience{60, 0};
    setsockopt(socket.number(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    REQUIRE(connect(socket.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
    send(socket.number(), request.data(), request.size(), MSG_NOSIGNAL);
  }

  void await_response() const {
    char first = 0;
    REQUIRE(recv(socket.number(), &first, 1, MSG_PEEK) == 1);
  }

  // All that arrives until the server closes the connection.
  std::string rest() const {
    std::string text;
    std::array<char, 1 << 16> block{};
    for (ssize_t size = 0; (size = recv(socket.number(), block.data(), block.size(), 0)) != 0;) {
      REQUIRE(size > 0);
      text.append(block.data(), size);
    }
    return text;
  }

  FileDescriptor socket{::socket(AF_INET, SOCK_STREAM, 0)};
};

struct Example {
  explicit Example(const Limits& limits)
      : server({{"localhost", 0}, "the example", limits, {{"X-Always", "yes"}}}) {
    server.start({[this](const Request& request) { return answer(request); },
                  [](Fault fault) { return Response{400, "fault " + name_of(fault)}; },
                  [this](const std::exception&) { ++reports; }});
  }

  static std::string name_of(Fault fault) { return std::to_string(static_cast<int>(fault)); }

  Answer answer(const Request& request) {
    if (request.path == "/throw") throw std::runtime_error("at once");
    if (request.path == "/throw-later") return []() -> Response { throw std::runtime_error("x"); };
    if (request.path == "/large") return Response{200, std::string(large_body, 'x')};
    if (request.path == "/wait") {
      return [this] {
        waiting.release();
        return Response{200, may_answer.try_acquire_for(60s) ? "waited" : "gave up"};
      };
    }
    std::string echo;
    for (const auto part : {request.method, request.path, request.query, request.body,
                            request.header("x-name"), std::string_view(request.network)})
      echo.append(part).append("|");
    return Response{200, echo};
  }

  std::string ask(const std::string& request) const { return Peer(server, request).rest(); }
  bool is_refused(const std::string& request, Fault fault) const {
    return ask(request).ends_with("fault " + name_of(fault));
  }

  std::atomic<int> reports = 0;
  std::counting_semaphore<> waiting{0};
  std::counting_semaphore<> may_answer{0};
  Server server;
};

std::string get(const std::string& path) { return "GET " + path + " HTTP/1.1\r\n\r\n"; }

TEST_CASE("a request reaches the handler in its parts, and HEAD gets no body") {
  const Example example({.body_bytes = 4});
  const std::string response = example.ask(
      "POST /a?b=c HTTP/1.1\r\nX-NAME: d\r\nx-name: e\r\nContent-Length: 4\r\n\r\nbody");
  CHECK(response.starts_with("HTTP/1.1 200 OK\r\n"));
  CHECK_HAS(response, "\r\nX-Always: yes\r\n");
  CHECK(response.ends_with("\r\n\r\nPOST|/a|b=c|body|d|loopback|"));
  const std::string head = example.ask("HEAD / HTTP/1.1\r\n\r\n");
  CHECK_HAS(head, "Content-Length: 19\r\n");
  CHECK(head.ends_with("\r\n\r\n"));
}

TEST_CASE("a server that takes no bodies does not wait for one") {
  CHECK_HAS(Example({}).ask("POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\n"), "POST|/|||");
}

TEST_CASE("each fault is refused as what it is") {
  const Example example(
      {.header_bytes = 100, .body_bytes = 4, .worker_threads = 1, .deferred_answers = 1});
  const std::string post = "POST / HTTP/1.1\r\n";
  CHECK(example.is_refused("\x01 junk\r\n\r\n", Fault::malformed));
  CHECK(example.is_refused(get('/' + std::string(200, 'x')), Fault::headers_too_large));
  CHECK(example.is_refused(post + "Content-Length: 5\r\n\r\n12345", Fault::body_too_large));
  CHECK(example.is_refused(post + "Transfer-Encoding: chunked\r\n\r\n3\r\n123\r\n2\r\n45\r\n",
                           Fault::body_too_large));
  CHECK(example.is_refused(get("/throw"), Fault::exception));
  CHECK(example.is_refused(get("/throw-later"), Fault::exception));
  CHECK(example.reports == 2);
}

TEST_CASE("a deferred answer holds up no other, and keeps its place from newcomers") {
  Example example({.connections = 2, .worker_threads = 1, .deferred_answers = 1});
  const Peer patient(example.server, get("/wait"));
  REQUIRE(example.waiting.try_acquire_for(60s));
  CHECK(example.is_refused(get("/wait"), Fault::busy));
  const Peer idle(example.server, "");
  CHECK_HAS(example.ask(get("/")), "200 OK");
  CHECK(idle.rest().empty());
  example.may_answer.release();
  CHECK(patient.rest().ends_with("waited"));
}

TEST_CASE("a peer that does not read keeps nobody out") {
  const Example example({.connections = 1});
  const Peer deaf(example.server, get("/large"));
  deaf.await_response();
  CHECK_HAS(example.ask(get("/")), "200 OK");
  CHECK(deaf.rest().size() < large_body);
}

TEST_CASE("a request that does not come in time is dropped") {
  for (const Limits& limits :
       {Limits{.time_to_receive = 50ms}, Limits{.time_to_receive = 1h, .lifetime = 50ms}})
    CHECK(Example(limits).ask("").empty());
}

#ifndef PAIRGATE_SANITIZE  // whose checks need descriptors of their own
struct NoDescriptors {
  NoDescriptors() {
    getrlimit(RLIMIT_NOFILE, &before);
    const rlimit none{0, before.rlim_max};
    REQUIRE(setrlimit(RLIMIT_NOFILE, &none) == 0);
  }
  ~NoDescriptors() { setrlimit(RLIMIT_NOFILE, &before); }

  rlimit before{};
};

TEST_CASE("a server with no descriptors left rests, and then serves those who waited") {
  const Example example({});
  const std::array<Peer, 3> peers;
  {
    const NoDescriptors shortage;
    for (const Peer& peer : peers) peer.ask(example.server, get("/"));
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(500ms);
    CHECK(std::clock() - before < CLOCKS_PER_SEC / 50);
    char first = 0;
    CHECK(recv(peers.back().socket.number(), &first, 1, MSG_DONTWAIT) == -1);
  }
  for (const Peer& peer : peers) CHECK_HAS(peer.rest(), "200 OK");
  CHECK_HAS(example.ask(get("/")), "200 OK");
}
#endif

TEST_CASE("an address that is taken is named") {
  const Example example({});
  CHECK_HAS(test::complaint([&] { const Server second({example.server.address(), "more"}); }),
            "cannot serve more on localhost:");
}

}  // namespace
}  // namespace pairgate::http
