// The operator's calls on readers and other operators.
#include "pairgate/toll/v1/operator.pb.h"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/reader_health.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {

void check_changeable(const std::string& name) {
  check_caller_name(name);
  if (name != "admin" && name != console_caller) return;
  throw Refusal(Code::already_exists, "CALLER_EXISTS",
                '"' + name + "\" is the server's own caller");
}

v1::PutCallerResponse put_caller(Context& context, const v1::PutCallerRequest& request) {
  check_changeable(request.name());
  require(request.role() == v1::ROLE_OPERATOR || request.role() == v1::ROLE_READER,
          "the role is an operator's or a reader's");
  require(request.api_key_digest().size() == sizeof(Digest), "a key's digest has 32 bytes");
  const ByteView digest = view_of(request.api_key_digest());
  context.store.write([&](Books& books) {
    Rows rivals(books, "SELECT name, role, digest = ?2 FROM callers WHERE name = ?1 OR digest = ?2",
                request.name(), digest);
    while (rivals.next()) {
      if (rivals.text(0) == request.name() && rivals.integer(1) == request.role() &&
          (request.replace() || rivals.integer(2) != 0))
        continue;
      throw Refusal(Code::already_exists, "CALLER_EXISTS",
                    "the " + name_of(static_cast<v1::Role>(rivals.integer(1))) + " \"" +
                        rivals.text(0) + "\" exists already");
    }
    put_caller_row(books, request.name(), request.role(), callers::Credential::Kind::api_key,
                   digest, 0);
    if (request.role() == v1::ROLE_READER) add_reader(books, request.name());
  });
  context.hooks.reload_callers();
  return {};
}

v1::DeleteCallerResponse delete_caller(Context& context, const v1::DeleteCallerRequest& request) {
  check_changeable(request.name());
  CallerTable(context.store).delete_caller(request.name());
  context.hooks.reload_callers();
  return {};
}

v1::ListCallersResponse list_callers(Context& context, const v1::ListCallersRequest& request) {
  return context.store.read([&](Books& books) {
    const std::string sql =
        std::string(
            "SELECT name, role, last_time, clock_offset, backlog, records, missing, discarded, "
            "(SELECT ") +
        books.either("total(junk)", "least(coalesce(sum(junk), 0), 9223372036854775807)") +
        " FROM queues WHERE reader = id), quarantine"
        " FROM (SELECT name FROM callers UNION SELECT name FROM readers WHERE last_time != 0) names"
        " LEFT JOIN callers USING (name) LEFT JOIN readers USING (name)"
        " WHERE name > ? ORDER BY name LIMIT ?";
    Rows rows(books, sql.c_str(), request.page_token(), page_size(request) + 1);
    v1::ListCallersResponse response;
    response.set_next_page_token(take_page(rows, page_size(request), [&] {
      v1::TollCaller& caller = *response.add_callers();
      caller.set_name(rows.text(0));
      caller.set_role(static_cast<v1::Role>(rows.integer(1)));
      caller.set_last_time(rows.integer(2));
      caller.set_clock_offset(rows.integer(3));
      caller.set_backlog(rows.integer(4));
      caller.set_records(rows.integer(5));
      caller.set_missing(rows.integer(6));
      caller.set_discarded(rows.integer(7));
      caller.set_junk(rows.integer(8));
      caller.set_quarantine(rows.text(9));
    }));
    return response;
  });
}

std::int64_t reader_named(Books& books, const std::string& name) {
  check_caller_name(name);
  Rows row(books, "SELECT id FROM readers WHERE name = ?", name);
  if (row.next()) return row.integer(0);
  throw Refusal(Code::not_found, "READER_NOT_FOUND", "there is no reader named \"" + name + '"');
}

v1::ReleaseReaderResponse release_reader(Context& context,
                                         const v1::ReleaseReaderRequest& request) {
  context.store.write([&](Books& books) {
    books.run("UPDATE readers SET quarantine = '' WHERE id = ?",
              reader_named(books, request.reader()));
  });
  return {};
}

v1::VoidResultsResponse void_results(Context& context, const v1::VoidResultsRequest& request) {
  check_time("the start", request.start_time());
  check_time("the end", request.end_time());
  require(request.start_time() < request.end_time(), "the range must end after it starts");
  v1::VoidResultsResponse response;
  response.set_cases(context.store.write([&](Books& books) {
    return void_evidence(books, reader_named(books, request.reader()), request.start_time(),
                         request.end_time(), context.now());
  }));
  return response;
}

}  // namespace pairgate::toll::backend
