#include "telemetry/http_endpoint.hpp"

#include "base/text.hpp"
#include "telemetry/log.hpp"

namespace pairgate::telemetry {
namespace {

http::Response plain(int status, std::string body) {
  return {status, std::move(body), {}, "text/plain; version=0.0.4; charset=utf-8"};
}

http::Response readiness(const std::vector<std::string>& problems) {
  std::string lines;
  for (const std::string& problem : problems) {
    lines += printable(problem);
    lines += '\n';
  }
  return lines.empty() ? plain(200, "ready\n") : plain(503, lines);
}

}  // namespace

HttpEndpoint::HttpEndpoint(const wire::Address& address, const Metrics& metrics,
                           std::function<std::vector<std::string>()> problems)
    : server_({.address = address,
               .subject = "metrics",
               .limits = {.lifetime = std::chrono::seconds(10)},
               .headers = {{"X-Content-Type-Options", "nosniff"}, {"Allow", "GET, HEAD"}}}) {
  const auto answer = [&metrics, problems = std::move(problems)](const http::Request& request) {
    if (request.method != "GET" && request.method != "HEAD") return plain(405, "use GET\n");
    if (request.path == "/metrics") return plain(200, metrics.text());
    if (request.path == "/healthz") return plain(200, "alive\n");
    if (request.path == "/readyz") return readiness(problems());
    return plain(404, "try /metrics, /healthz or /readyz\n");
  };
  const auto refuse = [](http::Fault fault) {
    return fault == http::Fault::exception ? plain(500, "see the server's log\n")
                                           : plain(400, "bad request\n");
  };
  const auto report = [](const std::exception& error) {
    log(Level::error, "an HTTP request failed", {{"cause", error.what()}});
  };
  server_.start({answer, refuse, report});
}

}  // namespace pairgate::telemetry
