#include "values.hpp"

namespace pairgate::python {

ByteView view(const py::bytes& bytes) {
  const auto text = static_cast<std::string_view>(bytes);
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

py::bytes as_bytes(const py::handle& value) {
  if (PyObject_CheckBuffer(value.ptr()) == 0)
    throw py::type_error(std::string("expected bytes, not ") + Py_TYPE(value.ptr())->tp_name);
  PyObject* const bytes = PyBytes_FromObject(value.ptr());
  if (bytes == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::bytes>(bytes);
}

Bytes copy(const py::handle& value) {
  const py::bytes bytes = as_bytes(value);
  const ByteView whole = view(bytes);
  return {whole.begin(), whole.end()};
}

std::vector<Bytes> copy_all(const py::handle& list) {
  std::vector<Bytes> all;
  for (const py::handle each : list) all.push_back(copy(each));
  return all;
}

std::chrono::sys_seconds time_at(std::int64_t seconds) {
  return std::chrono::sys_seconds(std::chrono::seconds(seconds));
}

py::object out(ByteView bytes) {
  return py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

py::object out(std::string_view text) {
  return py::reinterpret_steal<py::object>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::object out(std::chrono::sys_seconds time) {
  const py::module_ module = py::module_::import("datetime");
  return module.attr("datetime")
      .attr("fromtimestamp")(time.time_since_epoch().count(), module.attr("timezone").attr("utc"));
}

py::object out(const Verdict& verdict) {
  return py::dict("valid"_a = verdict.valid,
                  "reason"_a = out(verdict.valid ? "" : reason_name(verdict.reason)),
                  "detail"_a = out(verdict.detail), "key_version"_a = verdict.key_version);
}

py::object out(const Redemption& result) {
  return py::dict("outcome"_a = out(outcome_name(result.outcome)), "repeat"_a = result.repeat,
                  "key_version"_a = result.key_version, "detail"_a = out(result.detail));
}

py::object out(const TokenKey& key) {
  return py::dict("key_name"_a = out(key.key_name), "key_version"_a = key.key_version,
                  "suite"_a = out(key.suite), "dst"_a = out(key.dst),
                  "public_key"_a = out(key.public_key), "announce_time"_a = out(key.announce_time),
                  "start_time"_a = out(key.start_time), "end_time"_a = out(key.end_time),
                  "expire_time"_a = out(key.expire_time), "cap"_a = key.cap, "quota"_a = key.quota,
                  "renew"_a = key.renew);
}

py::object out(const KeyVersion& version) {
  return py::dict("version"_a = version.version, "state"_a = out(state_name(version.state)),
                  "public_key"_a = out(version.public_key),
                  "create_time"_a = out(version.create_time));
}

py::object out(const Token& token) {
  return py::dict("key_name"_a = out(token.key_name), "key_version"_a = token.key_version,
                  "message"_a = out(token.message), "signature"_a = out(token.signature),
                  "text"_a = out(token.text()));
}

py::object out(const Balance& balance) {
  return py::dict("key_name"_a = out(balance.key_name), "key_version"_a = balance.key_version,
                  "expire_time"_a = out(balance.expire_time), "ready"_a = balance.ready,
                  "possibly_spent"_a = balance.possibly_spent, "taken"_a = balance.taken,
                  "expired"_a = balance.expired, "expires_soon"_a = balance.expires_soon);
}

py::object out(const TokenUsage& usage) {
  return py::dict("key_version"_a = usage.key_version, "caller"_a = out(usage.caller),
                  "issued"_a = usage.issued);
}

py::object out(const ibe::MasterKey& key) {
  return py::dict("key_name"_a = out(key.key_name), "key_version"_a = key.key_version,
                  "suite"_a = out(suite_id(key.suite)), "public_key"_a = out(key.public_key),
                  "encoding"_a = out(key.encode()));
}

py::object out(const group::Result& result) {
  const bool failed = result.fault != group::Fault::none;
  return py::dict("output"_a = out(result.output),
                  "error"_a = out(failed ? group::fault_name(result.fault) : ""),
                  "detail"_a = out(result.detail));
}

py::object out(const StoredKey& key) {
  return py::dict("name"_a = out(key.name), "purpose"_a = out(purpose_name(key.purpose)),
                  "suite"_a = out(key.suite), "dst"_a = out(key.dst),
                  "versions"_a = out(key.versions), "warning"_a = out(key.warning));
}

py::object out(const TokenKeyList& list) {
  return py::dict("keys"_a = out(list.keys), "head"_a = out(list.head),
                  "encoding"_a = out(list.encoding));
}

py::object out(const SignedBatch& batch) {
  return py::dict("signatures"_a = out(batch.signatures), "key_version"_a = batch.key_version);
}

py::object out(const PossessionProof& proof) {
  return py::dict("proof"_a = out(proof.proof), "public_key"_a = out(proof.public_key),
                  "key_version"_a = proof.key_version, "suite"_a = out(proof.suite));
}

std::vector<VerifyItem> items_in(const py::iterable& items) {
  std::vector<VerifyItem> all;
  const py::object kind = py::module_::import("pairgate.signatures").attr("VerifyItem");
  for (const py::handle item : items) {
    if (!py::isinstance(item, kind)) throw py::type_error("an item must be a VerifyItem");
    const auto bytes_or_none = [&](const char* name) {
      const py::object value = item.attr(name);
      return value.is_none() ? std::nullopt : std::optional(copy(value));
    };
    all.push_back({item.attr("suite").cast<std::string>(), copy(item.attr("public_key")),
                   bytes_or_none("message"), copy(item.attr("signature")),
                   item.attr("dst").cast<std::string>(), copy_all(item.attr("public_keys")),
                   copy_all(item.attr("messages")), item.attr("key_name").cast<std::string>(),
                   item.attr("key_version").cast<std::uint32_t>(), bytes_or_none("proof"),
                   item.attr("match_public_keys").cast<bool>()});
  }
  return all;
}

std::vector<group::Task> tasks_in(const py::iterable& tasks) {
  std::vector<group::Task> all;
  const py::object kind = py::module_::import("pairgate.group").attr("Task");
  for (const py::handle task : tasks) {
    if (!py::isinstance(task, kind)) throw py::type_error("a task must be a group.Task");
    const auto text = [&](const char* name) { return task.attr(name).cast<std::string>(); };
    const std::string encoding = text("encoding");
    if (encoding != "standard" && encoding != "evm")
      throw std::invalid_argument("a task's encoding is standard or evm");
    all.push_back({text("curve"), group::parse_operation(text("op")), copy(task.attr("input")),
                   encoding == "evm" ? group::Encoding::evm : group::Encoding::standard,
                   text("dst")});
  }
  return all;
}

TokenTerms terms_in(const py::dict& given) {
  TokenTerms terms;
  if (given.contains("start_time"))
    terms.start_time = time_at(given["start_time"].cast<std::int64_t>());
  if (given.contains("window")) terms.window.emplace(given["window"].cast<std::int64_t>());
  if (given.contains("grace")) terms.grace.emplace(given["grace"].cast<std::int64_t>());
  if (given.contains("cap")) terms.cap = given["cap"].cast<std::uint64_t>();
  if (given.contains("quota")) terms.quota = given["quota"].cast<std::uint64_t>();
  if (given.contains("renew")) terms.renew = given["renew"].cast<bool>();
  return terms;
}

Suite suite_named(const std::string& name) {
  if (const auto suite = parse_suite(name)) return *suite;
  throw std::invalid_argument('"' + name +
                              "\" is neither a ciphersuite ID nor an alias such as g1-basic");
}

KeyPurpose purpose_named(const std::string& name) {
  for (const KeyPurpose purpose :
       {KeyPurpose::sign, KeyPurpose::token, KeyPurpose::ibe, KeyPurpose::agree}) {
    if (name == purpose_name(purpose)) return purpose;
  }
  throw std::invalid_argument("a key's purpose is sign, token, ibe or agree");
}

}  // namespace pairgate::python
