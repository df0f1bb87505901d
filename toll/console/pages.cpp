#include "console/pages.hpp"

#include <map>

#include "console/accounts.hpp"
#include "console/cases.hpp"
#include "console/overview.hpp"

namespace pairgate::toll::console {
namespace {

// Someone is waiting, so an outage is shown and not sat out.
ClientOptions impatient(ClientOptions options) {
  using std::chrono::milliseconds;
  options.request_timeout = std::min(options.request_timeout, milliseconds(15'000));
  options.retry_timeout = std::min(options.retry_timeout, milliseconds(1'500));
  return options;
}

Page trouble(int status, const char* title, const Markup& explanation) {
  return {title, heading(title) + card({}, explanation), status};
}

Page mistake(int status, const char* title, const std::string& cause) {
  return trouble(status, title,
                 tag("p", printable(cause), "sentence") + link("/", "Go to the overview"));
}

Page failure(const Request& request, const ServiceError& error) {
  using Code = ServiceError::Code;
  if (error.code() == Code::not_found) return mistake(404, "Not found", cause_of(error));
  if (error.code() == Code::invalid_argument) return mistake(400, "Bad request", cause_of(error));

  Markup text = banner(Tone::bad, written(error.what()));
  text += tag("p", "Check that the server is running, and see its log.");
  if (request.is_post) {
    text += tag("p",
                "Your decision may not have been recorded, so look at the case again. This "
                "was your reason:") +
            tag("blockquote", written(view(request.body.secret("reason"))));
  }
  const std::string again(request.target);
  text += element("a", {{"class", "button primary"}, {"href", again}}, "Try again");
  const bool is_away = error.code() == Code::unavailable || error.code() == Code::deadline_exceeded;
  return is_away ? trouble(503, "The toll server is not answering", text)
                 : trouble(502, "The toll server refused the call", text);
}

}  // namespace

struct Pages::State {
  Link server;
  Seconds certificate_expire_time;
  std::map<std::string_view, Page (*)(const Visit&)> by_path{
      {"/", overview_page},         {"/cases", cases_page},       {"/case", case_page},
      {"/accounts", accounts_page}, {"/account", statement_page}, {"/readers", readers_page},
      {"/keys", keys_page}};
};

Pages::Pages(ClientOptions server, std::int64_t certificate_expire_time)
    : state_(new State{Link(impatient(std::move(server))), certificate_expire_time}) {}

Pages::~Pages() = default;

Reply Pages::answer(const Request& request, const std::string& form_token) const {
  Visit visit{state_->server, request, form_token, state_->certificate_expire_time};
  const auto framed = [&](const Page& page) {
    return console_page(page, request.path, form_token, visit.now());
  };
  const auto found = state_->by_path.find(request.path);
  if (found == state_->by_path.end() || (request.is_post && request.path != "/case"))
    return framed(mistake(404, "Not found", "The console has no such page."));
  try {
    visit.load();
    if (!request.is_post) return framed(found->second(visit));
    if (const auto refusal = decide(visit)) return framed(*refusal);
    return redirect(case_url(request.query.number("id", INT64_MAX)) + "&decided=yes");
  } catch (const BadRequest& error) {
    return framed(mistake(400, "Bad request", error.what()));
  } catch (const ServiceError& error) {
    return framed(failure(request, error));
  }
}

}  // namespace pairgate::toll::console
