// The operator's calls on readers and other operators.
#include "toll_rules/admission.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

void check_changeable(const std::string& name) {
  check_caller_name(name);
  if (name != "admin" && name != console_caller) return;
  throw Refusal(Code::already_exists, "CALLER_EXISTS",
                '"' + name + "\" is the server's own caller");
}

std::int64_t reader_named(Snapshot db, const std::string& name) {
  check_caller_name(name);
  if (const auto id = find_reader(db, name)) return *id;
  throw Refusal(Code::not_found, "READER_NOT_FOUND", "there is no reader named \"" + name + '"');
}

}  // namespace

v1::PutCallerResponse put_caller(Context& context, const v1::PutCallerRequest& request) {
  check_changeable(request.name());
  require(request.role() == v1::ROLE_OPERATOR || request.role() == v1::ROLE_READER,
          "the role is an operator's or a reader's");
  require(request.api_key_digest().size() == sizeof(Digest), "a key's digest has 32 bytes");
  StoredCaller caller{request.name(), request.role()};
  Digest& digest = caller.credential.digest;
  std::copy_n(request.api_key_digest().begin(), digest.size(), digest.begin());
  context.store.write(all_callers, [&](Transaction db) {
    for (const StoredCaller& other : callers_like(db, caller)) {
      if (other.name == caller.name && other.role == caller.role &&
          (request.replace() || other.credential.digest == digest))
        continue;
      throw Refusal(Code::already_exists, "CALLER_EXISTS",
                    fmt::format("the {} \"{}\" exists already", name_of(other.role), other.name));
    }
    save_caller(db, caller);
    if (caller.role == v1::ROLE_READER) add_reader(db, caller.name);
    note_admission_change(db, caller.name);
  });
  context.hooks.reload_callers();
  v1::PutCallerResponse response;
  if (const auto admission = admission_of(context, caller.name))
    response.set_admission(admission->SerializeAsString());
  return response;
}

v1::DeleteCallerResponse delete_caller(Context& context, const v1::DeleteCallerRequest& request) {
  check_changeable(request.name());
  // First, so that no receipt can bring it back in between.
  context.store.write(all_callers,
                      [&](Transaction db) { note_admission_change(db, request.name()); });
  CallerTable(context.store).delete_caller(request.name());
  context.hooks.reload_callers();
  return {};
}

v1::ConfirmOperatorsResponse confirm_operators(Context& context,
                                               const v1::ConfirmOperatorsRequest& request) {
  require(request.all() == request.names().empty(), "give either the operators' names, or all");
  for (const std::string& name : request.names()) check_caller_name(name);
  v1::ConfirmOperatorsResponse response;
  response.set_confirmed(context.store.write(all_callers, [&](Transaction db) {
    std::int64_t count = request.all() ? release_operators(db) : 0;
    for (const std::string& name : request.names()) {
      const auto released = release_operator(db, name);
      if (!released) {
        throw Refusal(Code::not_found, "CALLER_NOT_FOUND",
                      "there is no operator named \"" + name + '"');
      }
      count += *released;
    }
    return static_cast<std::uint32_t>(count);
  }));
  context.hooks.reload_callers();
  context.hooks.check_problems_again();
  return response;
}

v1::ListCallersResponse list_callers(Context& context, const v1::ListCallersRequest& request) {
  return context.store.read(
      [&](Snapshot db) { return caller_page(db, request.page_token(), page_size(request)); });
}

v1::ReleaseReaderResponse release_reader(Context& context,
                                         const v1::ReleaseReaderRequest& request) {
  context.store.write({{Subject::reader, request.reader()}}, [&](Transaction db) {
    end_quarantine(db, reader_named(db, request.reader()));
  });
  return {};
}

v1::VoidResultsResponse void_results(Context& context, const v1::VoidResultsRequest& request) {
  check_time("the start", request.start_time());
  check_time("the end", request.end_time());
  require(request.start_time() < request.end_time(), "the range must end after it starts");
  v1::VoidResultsResponse response;
  response.set_cases(context.store.write(everything, [&](Transaction db) {
    return void_range(db, reader_named(db, request.reader()), request.start_time(),
                      request.end_time(), context.now());
  }));
  return response;
}

}  // namespace pairgate::toll::backend
