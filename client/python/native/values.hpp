// The SDK's values as Python's. A struct becomes a dict of its fields, from which the package makes
// its own class.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "pairgate/wallet.hpp"

namespace pairgate::python {

namespace py = pybind11;
using namespace py::literals;

// Valid while the object is, which no other thread can change.
ByteView view(const py::bytes& bytes);
// Database drivers give a memoryview or a bytearray for what was stored as bytes.
py::bytes as_bytes(const py::handle& value);
Bytes copy(const py::handle& value);
std::vector<Bytes> copy_all(const py::handle& list);
std::chrono::sys_seconds time_at(std::int64_t seconds);
py::object out(ByteView bytes);
inline py::object out(const Bytes& bytes) { return out(ByteView(bytes)); }
// Bytes that are not UTF-8 become U+FFFD.
py::object out(std::string_view text);
py::object out(std::chrono::sys_seconds time);
py::object out(const Verdict& verdict);
py::object out(const Redemption& result);
py::object out(const TokenKey& key);
py::object out(const KeyVersion& version);
py::object out(const Token& token);
py::object out(const Balance& balance);
py::object out(const TokenUsage& usage);
py::object out(const ibe::MasterKey& key);
py::object out(const group::Result& result);

template <class Value>
py::list out(const std::vector<Value>& values) {
  py::list list;
  for (const Value& value : values) list.append(out(value));
  return list;
}

py::object out(const StoredKey& key);
py::object out(const TokenKeyList& list);
py::object out(const SignedBatch& batch);
py::object out(const PossessionProof& proof);
std::vector<VerifyItem> items_in(const py::iterable& items);
std::vector<group::Task> tasks_in(const py::iterable& tasks);
// Times are in seconds.
TokenTerms terms_in(const py::dict& given);
Suite suite_named(const std::string& name);
KeyPurpose purpose_named(const std::string& name);

}  // namespace pairgate::python
