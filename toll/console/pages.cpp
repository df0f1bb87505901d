#include "console/pages.hpp"

#include <map>

namespace pairgate::toll::console {
namespace {

Page trouble(int status, const char* title, const Markup& explanation) {
  return {title, heading(title) + card({}, explanation), status};
}

Page mistake(int status, const char* title, const std::string& cause) {
  return trouble(status, title,
                 tag("p", printable(cause), "sentence") + link("/", "Go to the overview"));
}

Page failure(const PageRequest& request, const ServiceError& error) {
  using Code = ServiceError::Code;
  if (error.code() == Code::not_found) return mistake(404, "Not found", cause_of(error));
  if (error.code() == Code::invalid_argument) return mistake(400, "Bad request", cause_of(error));

  Markup text = banner(Tone::bad, written(error.what()));
  text += tag("p", "Check that the server is running, and see its log.");
  if (request.is_post()) {
    text += tag("p",
                "Your decision may not have been recorded, so look at the case again. This "
                "was your reason:") +
            tag("blockquote", written(view(request.body.secret("reason"))));
  }
  const std::string again(request.message.target);
  text += element("a", {{"class", "button primary"}, {"href", again}}, "Try again");
  const bool is_away = error.code() == Code::unavailable || error.code() == Code::deadline_exceeded;
  return is_away ? trouble(503, "The toll server is not answering", text)
                 : trouble(502, "The toll server refused the call", text);
}

}  // namespace

Response answer_page(PageRequest request) {
  static const std::map<std::string_view, Page (*)(const PageRequest&)> by_path{
      {"/", overview_page},         {"/cases", cases_page},       {"/case", case_page},
      {"/accounts", accounts_page}, {"/account", statement_page}, {"/readers", readers_page},
      {"/keys", keys_page},         {"/recovery", recovery_page}};
  const std::string_view path = request.message.path;
  const auto framed = [&](const Page& page) {
    return console_page(page, path, request.form_token, request.now());
  };
  const auto found = by_path.find(path);
  if (found == by_path.end() || (request.is_post() && path != "/case"))
    return framed(mistake(404, "Not found", "The console has no such page."));
  try {
    request.load();
    if (!request.is_post()) return framed(found->second(request));
    if (const auto refusal = decide(request)) return framed(*refusal);
    return redirect(case_url(request.query.number("id", INT64_MAX)) + "&decided=yes");
  } catch (const BadRequest& error) {
    return framed(mistake(400, "Bad request", error.what()));
  } catch (const ServiceError& error) {
    return framed(failure(request, error));
  }
}

}  // namespace pairgate::toll::console
