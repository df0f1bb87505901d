#include "base/toml_file.hpp"

#include <algorithm>
#include <limits>

#include "base/files.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "base/toml_parser.hpp"

namespace pairgate {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_name_bytes = 64;

}  // namespace

struct TomlFile::State {
  ~State() {
    for (auto&& [key, node] : root) {
      if (auto* value = node.as_string()) wipe((*value)->data(), (*value)->size());
    }
  }

  std::invalid_argument error(const std::string& complaint, std::size_t line) const {
    const std::string place = line == 0 ? " " : ", line " + std::to_string(line) + ": ";
    return std::invalid_argument('"' + file.string() + '"' + place + complaint);
  }

  void parse() {
    const SecretText content = read_private(file, max_file_bytes);
    try {
      root = parse_toml(view(content), TomlSecrets::possible);
    } catch (const std::invalid_argument& fault) {
      throw std::invalid_argument(quoted(file) + ", " + fault.what());
    }
  }

  void check_names(const toml::table& table, const std::string& prefix,
                   std::span<const std::string_view> known) const {
    for (const auto& [key, node] : table) {
      const std::string name = prefix + ascii_prefix(key.str(), max_name_bytes);
      const std::size_t line = node.source().begin.line;
      if (key.str().find('.') != std::string_view::npos)
        throw error("leave out the quotes round the name \"" + name + '"', line);
      if (std::find(known.begin(), known.end(), name) != known.end()) continue;

      const auto first_inside = std::find_if(known.begin(), known.end(), [&](std::string_view k) {
        return k.starts_with(name + '.');
      });
      const toml::table* const section = node.as_table();
      if (first_inside != known.end() && section == nullptr) {
        std::string advice = '"' + name + "\" is a section, [";
        throw error(advice.append(name).append("]; did you mean \"").append(*first_inside) + "\"?",
                    line);
      }
      if (section == nullptr || (first_inside == known.end() && section->empty()))
        throw error("unknown setting \"" + name + '"' + suggestion(name, known), line);
      check_names(*section, name + '.', known);
    }
  }

  const toml::node* find(std::string_view name) const { return root.at_path(name).node(); }

  std::filesystem::path file;
  toml::table root;
};

TomlFile::TomlFile(std::filesystem::path file, std::span<const std::string_view> known,
                   int newest_version)
    : state_(std::make_unique<State>()) {
  state_->file = std::move(file);
  state_->parse();
  // First, because a newer file is likely to have unknown names too.
  if (number("version", 1, std::numeric_limits<int>::max()).value_or(1) > newest_version) {
    throw error("version", "is from a newer release of Pairgate; this one reads up to version " +
                               std::to_string(newest_version));
  }
  state_->check_names(state_->root, "", known);
}

TomlFile::~TomlFile() = default;

std::optional<std::string> TomlFile::text(std::string_view name) const {
  const toml::node* const node = state_->find(name);
  if (!node) return std::nullopt;
  if (!node->is_string()) throw error(name, "must be text, in \"quotes\"");
  const std::string& value = node->as_string()->get();
  if (value.find('\0') != std::string::npos) throw error(name, "must not hold a zero byte");
  return value;
}

std::optional<std::vector<std::string>> TomlFile::texts(std::string_view name) const {
  const toml::node* const node = state_->find(name);
  if (!node) return std::nullopt;
  const toml::array* const list = node->as_array();
  if (!list || !(list->empty() || list->is_homogeneous(toml::node_type::string)))
    throw error(name, R"(must be a list of text, as in ["a", "b"])");
  std::vector<std::string> values;
  for (const toml::node& item : *list) values.push_back(item.as_string()->get());
  return values;
}

std::optional<std::filesystem::path> TomlFile::path(std::string_view name) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  if (value->empty()) throw error(name, "must be a path, but is empty");
  // It may be a secret, pasted where its file's name belongs.
  if (value->find('\n') != std::string::npos) throw error(name, "must be a path, on one line");
  return state_->file.parent_path() / *value;
}

std::optional<std::int64_t> TomlFile::number(std::string_view name, std::int64_t least,
                                             std::int64_t most) const {
  const toml::node* const node = state_->find(name);
  if (!node) return std::nullopt;
  const auto* const value = node->as_integer();
  if (!value || value->get() < least || value->get() > most) {
    throw error(name, "must be a whole number from " + std::to_string(least) + " to " +
                          std::to_string(most) + (node->is_string() ? ", without quotes" : ""));
  }
  return value->get();
}

std::optional<bool> TomlFile::flag(std::string_view name) const {
  const toml::node* const node = state_->find(name);
  if (!node) return std::nullopt;
  if (!node->is_boolean()) throw error(name, "must be true or false, without quotes");
  return node->as_boolean()->get();
}

std::invalid_argument TomlFile::error(std::string_view name, const std::string& complaint) const {
  const toml::node* const node = state_->find(name);
  return state_->error('"' + std::string(name) + "\" " + complaint,
                       node ? node->source().begin.line : 0);
}

}  // namespace pairgate
