// Reads options from the XML and YAML of Teuchos, around the places where its readers would lose a setting.
#include <Teuchos_StringInputSource.hpp>
#include <Teuchos_YamlParameterListCoreHelpers.hpp>
#include <algorithm>
#include <kola/interop/teuchos.hpp>
#include <sstream>

#include "block/options.hpp"
#include "interop/teuchos/settings.hpp"
#include "io/fields.hpp"
#include "io/line_reader.hpp"

namespace kola {
namespace detail {
namespace {

constexpr std::size_t largest_configuration = 1 << 16;

/// Without a byte-order mark or line ends. A line end that went unnoticed would let a comment swallow what follows.
std::vector<std::string> lines_of(const std::filesystem::path& file) {
  LineReader reader(file);
  reader.end_lines_at_carriage_returns();
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  while (std::optional<std::string_view> line = reader.next()) {
    bytes += line->size() + 1;
    if (bytes > largest_configuration) reader.fail("a configuration may have 64 KiB at most. Is this the right file?");
    if (line->find('\0') != std::string_view::npos) reader.fail("this is not UTF-8 text. Save it as that.");
    for (const char* line_end : {"\v", "\f", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"})
      if (line->find(':', line->find(line_end)) != std::string_view::npos)
        reader.fail("a line ends in ", in_quotes(line_end), ". Save the file with LF, CRLF or CR line ends.");
    line = without_byte_order_mark(*line);
    lines.emplace_back(line->substr(0, line->find_last_not_of(" \t\r") + 1));
  }
  return lines;
}

/// What Teuchos says, without the place in its own source that it starts with.
std::string cause_of(const std::exception& error) {
  std::string text = error.what();
  if (const std::size_t test = text.find("Throw test that"); test != std::string::npos)
    text.erase(0, text.find("\n\n", test) + 2);
  return text.substr(0, text.find('\n'));
}

/// Teuchos passes over text, over attributes that it does not know, and over all that a Parameter encloses.
void refuse_misplaced_settings(const Teuchos::XMLObject& element) {
  const std::string& tag = element.getTag();
  const std::string name = element.getWithDefault<std::string>("name", "");
  const auto refuse = [&](const std::string& what) {
    throw std::runtime_error(join("<", tag, name.empty() ? "" : " name=\"" + name + '"', "> holds ", what,
                                  ", which would have no effect. Write each setting as <Parameter name=\"...\" "
                                  "value=\"...\"/> in a <ParameterList>."));
  };
  for (int line = 0; line < element.numContentLines(); ++line)
    if (element.getContentLine(line).find_first_of("=:0123456789") != std::string::npos) refuse("text");
  for (int c = 0; c < element.numChildren(); ++c) {
    const std::string& inner = element.getChild(c).getTag();
    if (tag != "ParameterList" && inner.find("Parameter") == 0) refuse("a <" + inner + ">");
  }
  if (tag == "ParameterList" && element.hasAttribute("value")) refuse("a value");
  for (const OptionDescription& option : option_table()) {
    const std::string key = option.key.substr(option.key.find(name + ".") == 0 ? name.size() + 1 : 0);
    if (element.hasAttribute(key)) refuse("the attribute " + key);
  }
}

/// Takes values as they are written. Converted to their declared types, "2.5" and "1,5" would silently lose their ends.
void collect_xml(const Teuchos::XMLObject& list, const std::string& prefix, Settings& settings) {
  refuse_misplaced_settings(list);
  for (int c = 0; c < list.numChildren(); ++c) {
    const Teuchos::XMLObject& child = list.getChild(c);
    if (child.getTag() != "ParameterList") refuse_misplaced_settings(child);
    if (child.getTag() == "Validators") continue;
    const bool is_list = child.getTag() == "ParameterList";
    if (!child.hasAttribute("name") || !(is_list || (child.getTag() == "Parameter" && child.hasAttribute("value"))))
      throw std::runtime_error(join("<", child.getTag(), "> must be a ParameterList with a name, or a Parameter with ",
                                    "a name and a value."));
    if (is_list) {
      collect_xml(child, prefix + child.getAttribute("name") + ".", settings);
    } else {
      settings.push_back({prefix + child.getAttribute("name"), child.getAttribute("value")});
    }
  }
}

Settings parse_xml(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  const Teuchos::XMLObject root = Teuchos::StringInputSource(text).getObject();
  if (root.isEmpty() || root.getTag() != "ParameterList") throw std::runtime_error("its root is no <ParameterList>.");
  Settings settings;
  collect_xml(root, "", settings);
  return settings;
}

/// Teuchos refuses comments that are not ASCII, and reads unquoted numbers by the program's locale. It also forces a
/// value into the type that a tag names, so that "!!int 2.5" is 2 and "!!bool off" is true.
std::string plain_yaml(std::string line) {
  for (std::size_t i = 0; i < line.size(); ++i)
    if (line[i] == '#' && (i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t')) line.resize(i);
  line.resize(line.find_last_not_of(" \t") + 1);
  if (line == "---" || line == "..." || line.find("%YAML") == 0) return "";
  for (std::size_t tag = 0; (tag = line.find(" !!", tag)) != std::string::npos;)
    line.erase(tag, line.find_first_of(" \t", tag + 1) - tag);
  const std::size_t colon = line.find(':');
  const std::size_t value = line.find_first_not_of(" \t", colon + 1);
  if (colon == std::string::npos || value == std::string::npos || !parse_number(line.substr(value))) return line;
  return line.substr(0, colon) + ": '" + line.substr(value) + "'";
}

/// Teuchos keeps only what is under a single root, so everything goes under one of ours.
Settings parse_yaml(const std::vector<std::string>& lines) {
  std::string text = "root:\n";
  std::vector<std::size_t> line_numbers = {0};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string line = plain_yaml(lines[i]);
    if (line.empty()) continue;
    text += "  " + line + '\n';
    line_numbers.push_back(i + 1);
  }
  if (line_numbers.size() == 1) return {};
  try {
    return flatten(*Teuchos::getParametersFromYamlString(text));
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    const std::string_view said = error.what();
    const std::size_t place = said.find("line ");
    const std::size_t line = place == std::string_view::npos ? 0 : std::strtoul(said.data() + place + 5, nullptr, 10);
    if (line < 2 || said.find("already exists") != std::string_view::npos) throw;
    throw std::runtime_error(join("expected 'key: value', indented by spaces like its neighbours, at or before line ",
                                  line_numbers[std::min(line, line_numbers.size()) - 1], "."));
  }
}

/// What precedes the longest option that a key ends with, since a root's name may hold dots; or else its first dot.
std::string root_of(const std::string& key) {
  if (BlockKey::of(key)) return "split";
  for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1))
    for (const OptionDescription& option : option_table())
      if (key.substr(dot + 1) == option.key || BlockKey::of(key.substr(dot + 1))) return key.substr(0, dot);
  return key.substr(0, key.find('.'));
}

/// A name that all keys start with is a root, unless it means something to Kola. "solver" is a natural one all the
/// same.
Settings without_root(Settings settings) {
  if (settings.empty()) return settings;
  const std::string name = root_of(settings.front().key);
  const auto is_below = [&name](const Setting& setting) { return setting.key.find(name + ".") == 0; };
  if (is_option_group(name) || name == "preconditioner" || !std::all_of(settings.begin(), settings.end(), is_below))
    return settings;
  for (Setting& setting : settings) setting.key.erase(0, name.size() + 1);
  return settings;
}

}  // namespace
}  // namespace detail

Options read_options(const std::filesystem::path& file, Options defaults) {
  const std::string ending = detail::lower_case(file.extension().string());
  const bool is_xml = ending == ".xml";
  if (!is_xml && ending != ".yaml" && ending != ".yml")
    throw FileError("the name of the configuration ", file.string(), " must end in .xml, .yaml or .yml.");
  const std::vector<std::string> lines = detail::lines_of(file);
  try {
    return detail::with_settings(std::move(defaults),
                                 detail::without_root(is_xml ? detail::parse_xml(lines) : detail::parse_yaml(lines)));
  } catch (const OptionError& error) {
    throw OptionError("", file.string(), ": ", error.what());
  } catch (const std::exception& error) {
    throw FileError("", file.string(), " is not the ", is_xml ? "XML" : "YAML",
                    " of a parameter list: ", detail::cause_of(error));
  }
}

}  // namespace kola
