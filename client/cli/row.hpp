// A row's fields as values, and what became of the row.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "cmdline/input/record.hpp"
#include "pairgate/types.hpp"

namespace pairgate::cli {

using namespace cmdline;

struct RowResult {
  std::uint64_t line = 0;
  std::string id;
  bool valid = false;
  bool is_proof = false;    // of possession, and so no signature
  std::string_view reason;  // a constant; empty if the row is valid or still to be judged
  std::string detail;
  std::uint32_t key_version = 0;  // of the stored key that it is valid under
};

// Appends a line for people that names the row, and says what is wrong with it.
void append_fault(std::string& out, const RowResult& row);

// The members that start a row's line of JSON.
Json json_for(std::uint64_t index, const RowResult& row);
// Adds a row's line and detail, after its reason under the name `reason_key`.
void add_fault(Json& object, const char* reason_key, const RowResult& row);

// Decodes a record's fields, which it knows by their places in the schema, and notes the first
// fault in the row.
class RowDecoder {
 public:
  RowDecoder(Schema schema, const Record& record, std::size_t id_field, RowResult& row);

  bool has(std::size_t field) const { return record_.values[field].kind != Value::Kind::absent; }
  void need(std::size_t field, std::size_t alternative);
  void need(std::size_t field) { need(field, field); }

  // An absent field gives nothing, or 0.
  Bytes bytes(std::size_t field);
  std::vector<Bytes> list(std::size_t field);
  std::uint32_t number(std::size_t field);

  void fail(std::string_view reason, std::string detail);

 private:
  std::string name_of(std::size_t field) const { return std::string(schema_[field].name); }

  Schema schema_;
  const Record& record_;
  RowResult& row_;
};

}  // namespace pairgate::cli
