// `vehicles import`.
#include <set>
#include <tuple>

#include "cmdline/input/csv_reader.hpp"
#include "cmdline/output/progress.hpp"
#include "program/operator/earlier_rows.hpp"
#include "program/operator/session.hpp"

namespace pairgate::toll::operating {
namespace {

// A request holds 1,000, and in a dry run each may need an earlier one with it.
constexpr std::size_t rows_in_a_chunk = 500;
constexpr std::size_t max_cell_bytes = 1000;

enum Column { plate, account, vehicle_class, holder, prepaid, credit_limit, since };
constexpr auto columns = std::to_array<Field>({{"plate", "licence_plate", "plate"},
                                               {"account", "account_name", "account"},
                                               {"class", "vehicle_class", "class"},
                                               {"holder", "account_holder", ""},
                                               {"prepaid", "", ""},
                                               {"credit_limit", "", ""},
                                               {"since", "", ""}});

struct Item {
  std::uint64_t row = 0;
  v1::VehicleRow vehicle{};
  std::string error{};
};

std::string_view text_of(const Value& value) {
  std::string_view text = trimmed(value.text);
  if (value.is_compound()) throw std::invalid_argument("must be text");
  if (text.size() > max_cell_bytes) throw std::invalid_argument("is over 1,000 bytes long");
  if (!is_utf8(text))
    throw std::invalid_argument(excerpt(text) + " is not UTF-8" + encoding_advice(text));
  if (text.find('\0') != std::string_view::npos)
    throw std::invalid_argument(excerpt(text) + " is not text" + encoding_advice(text));
  // As exports keep a spreadsheet from dropping leading zeros.
  if (text.size() >= 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  return text;
}

// Turns records into rows for the server.
class VehicleDecoder {
 public:
  VehicleDecoder(const Session& session, EarlierRows& earlier)
      : session_(session), earlier_(earlier) {}

  Item decode(const Record& record) {
    Item item{record.row};
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Value& value = record.values[column];
      was_seen_[column] = was_seen_[column] || value.kind != Value::Kind::absent;
      try {
        take(static_cast<Column>(column), value, item);
      } catch (const std::invalid_argument& fault) {
        item.error.append(item.error.empty() ? "" : "; ").append(columns[column].name);
        item.error.append(" ").append(fault.what());
      }
    }
    return item;
  }

  // Any other column is ignored, so people are told which were understood.
  std::string columns_seen() const {
    std::string names;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (was_seen_[column]) names.append(names.empty() ? "" : ", ").append(columns[column].name);
    }
    return names;
  }

 private:
  void take(Column column, const Value& value, Item& item) {
    const std::string text = composed(text_of(value));
    if (text.empty() && column <= vehicle_class) throw std::invalid_argument("is empty");
    if (text.empty()) return;
    v1::VehicleRow& row = item.vehicle;
    switch (column) {
      case plate:
        row.set_plate(text);
        refuse_mangled(text);
        claim_plate(text, item.row);
        break;
      case account:
        row.set_account(text);
        refuse_mangled(text);
        break;
      case vehicle_class:
        row.set_vehicle_class(text);
        break;
      case holder:
        row.set_holder(text);
        break;
      case prepaid:
        row.set_prepaid(parse_yes_or_no(text));
        break;
      case credit_limit:
        // The JSON that we print has minor units.
        if (value.kind == Value::Kind::literal)
          throw std::invalid_argument(R"(is ambiguous in JSON unless it is text, such as "12.50")");
        row.set_credit_limit(session_.amount(text));
        break;
      case since:
        row.set_start_time(parse_date(text));
        break;
    }
  }

  void claim_plate(const std::string& text, std::uint64_t row) {
    const std::optional<std::string> key = plate_key(text);
    if (!key) {
      throw std::invalid_argument(
          excerpt(text) + " is not 1 to 16 letters and digits, with spaces, dots or dashes");
    }
    if (const auto first = earlier_.claim_plate(*key, row))
      throw std::invalid_argument(excerpt(text) + " is also in row " + std::to_string(*first));
  }

  const Session& session_;
  EarlierRows& earlier_;
  std::array<bool, columns.size()> was_seen_{};
};

class Import {
 public:
  Import(const Session& session, const Options& options) : session_(session), options_(options) {
    if (options.codes_file.empty()) return;
    std::error_code unknown;
    if (std::filesystem::equivalent(options.file, options.codes_file, unknown))
      throw std::invalid_argument("--codes names the file that is to be imported");
    if (options.codes_file == "-" && session.json)
      throw std::invalid_argument("with --json, the codes are on standard output already");
    codes_.emplace(false, Names{"plate", "account", "class", "code"}, options.codes_file,
                   options.force);
  }

  ExitStatus run(Text encoding) {
    try {
      naming_file(options_.file, [&] { read(encoding); });
    } catch (const std::exception&) {
      progress_.erase();
      if (added_ > 0 && !options_.dry_run) {
        note("vehicles added before it stopped: " + with_commas(added_) +
             ". Repeat the import for the rest, and for all the codes");
      }
      throw;
    }
    progress_.erase();
    if (codes_ && !options_.dry_run) codes_->finish();
    summarise();
    return failed_ == 0 ? ExitStatus::success : ExitStatus::invalid;
  }

 private:
  void read(Text encoding) {
    const RowFile file(options_.file, encoding, columns);
    for (Record record;;) {
      try {
        if (!file.next(record)) break;
        chunk_.push_back(decoder_.decode(record));
      } catch (const RowError& fault) {
        chunk_.push_back({record.row, {}, fault.cause()});
      }
      if (chunk_.size() < rows_in_a_chunk) continue;
      send();
      progress_.show(file.source.share_read(), count_of_rows(total()));
    }
    send();
    if (total() == 0) throw FileError("the file has no rows");
  }

  // A dry run forgets each request, so the row that opened an account goes again with later ones.
  void add_openers(v1::ImportVehiclesRequest& request) {
    std::set<std::string> accounts;
    for (const Item& item : chunk_) accounts.insert(lower_case(item.vehicle.account()));
    for (const std::string& name : accounts) {
      if (const auto opener = earlier_.opener_of(name))
        std::ignore = request.add_rows()->ParseFromString(*opener);
    }
  }

  void send() {
    v1::ImportVehiclesRequest request;
    request.set_dry_run(options_.dry_run);
    if (options_.dry_run) add_openers(request);
    int next = request.rows_size();
    for (const Item& item : chunk_) {
      if (item.error.empty()) *request.add_rows() = item.vehicle;
    }
    v1::ImportVehiclesResponse response;
    if (request.rows_size() > next) {
      response = session_.call<v1::ImportVehiclesResponse>(request);
      if (response.results_size() != request.rows_size())
        throw session_.bad_response("left some rows unanswered");
    }
    for (const Item& item : chunk_) {
      v1::ImportResult refused;
      refused.set_error(item.error);
      record(item, item.error.empty() ? response.results(next++) : refused);
    }
    results_.finish();
    chunk_.clear();
  }

  void record(const Item& item, const v1::ImportResult& result) {
    const v1::VehicleRow& given = item.vehicle;
    const v1::Vehicle& vehicle = result.vehicle();
    std::string_view status = result.added() ? "added" : "unchanged";
    if (result.error().empty()) {
      ++(result.added() ? added_ : unchanged_);
    } else {
      status = "failed";
      ++failed_;
      progress_.erase();
      if (!session_.json) note("row " + std::to_string(item.row) + ": " + result.error());
    }
    if (options_.dry_run && result.added())
      earlier_.add_opener(lower_case(given.account()), view_of(given.SerializeAsString()));
    const bool has_code = !options_.dry_run && !vehicle.code().empty();
    code_count_ += has_code ? 1 : 0;
    if (!session_.json && !(codes_ && has_code)) return;

    Row row;
    row.set("row", item.row)
        .set("plate", given.plate())
        .set("account", given.account())
        .set("vehicle_class", lower_case(given.vehicle_class()))
        .set("status", status)
        .set("code", has_code ? Cell::text(vehicle.code()) : Cell())
        .set("error", result.error().empty() ? Cell() : Cell::text(result.error()));
    if (session_.json) results_.add(row);
    if (codes_ && has_code) codes_->add(row.set("class", vehicle.vehicle_class()));
  }

  void summarise() const {
    note(count_of_rows(total()) + ": " + with_commas(added_) +
         (options_.dry_run ? " would be added, " : " added, ") + with_commas(unchanged_) +
         " there already, " + with_commas(failed_) + " failed");
    if (const std::string seen = decoder_.columns_seen(); !seen.empty())
      note("columns read: " + seen);
    if (options_.dry_run) {
      note("this was a dry run: nothing was kept");
    } else if (codes_) {
      note("codes written: " + with_commas(code_count_));
    } else if (code_count_ > 0 && !session_.json) {
      note("for the enrolment codes, repeat it with --codes FILE");
    }
  }

  std::uint64_t total() const { return added_ + unchanged_ + failed_; }

  const Session& session_;
  const Options& options_;
  EarlierRows earlier_;
  VehicleDecoder decoder_{session_, earlier_};
  std::vector<Item> chunk_;
  Table results_{true, {}};
  std::optional<Table> codes_;
  ProgressBar progress_;
  std::uint64_t added_ = 0;
  std::uint64_t unchanged_ = 0;
  std::uint64_t failed_ = 0;
  std::uint64_t code_count_ = 0;
};

}  // namespace

ExitStatus import_vehicles(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  session.newest();  // without a tariff, every row would fail
  return Import(session, options).run(global.encoding);
}

}  // namespace pairgate::toll::operating
