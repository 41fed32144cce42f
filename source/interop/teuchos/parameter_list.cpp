#include <Teuchos_ValidatorXMLConverterDB.hpp>
#include <kola/interop/teuchos.hpp>
#include <mutex>

#include "interop/teuchos/settings.hpp"
#include "solver/options.hpp"

namespace kola {
namespace detail {
namespace {

/// Accepts what options_from() does. Teuchos's own validators cannot say "auto or a number".
class OptionValidator final : public Teuchos::ParameterEntryValidator {
 public:
  explicit OptionValidator(std::string key) : key_(std::move(key)) {}

  const std::string& key() const { return key_; }

  // NOLINTNEXTLINE(readability-const-return-type)
  const std::string getXMLTypeName() const override { return "KolaOption"; }

  void printDoc(const std::string& text, std::ostream& out) const override { out << "# " << text << '\n'; }

  ValidStringsList validStringValues() const override { return Teuchos::null; }

  void validate(const Teuchos::ParameterEntry& entry, const std::string&, const std::string&) const override {
    with_settings({}, {setting_of(key_, entry)});
  }

 private:
  std::string key_;
};

/// Lets a list with those validators be written as XML, and read back.
class OptionValidatorConverter final : public Teuchos::ValidatorXMLConverter {
 public:
  using Validator = Teuchos::ParameterEntryValidator;

  Teuchos::RCP<Validator> convertXML(const Teuchos::XMLObject& xml, const Teuchos::IDtoValidatorMap&) const override {
    return Teuchos::rcp(new OptionValidator(xml.getRequired("key")));
  }

  void convertValidator(const Teuchos::RCP<const Validator> validator, Teuchos::XMLObject& xml,
                        const Teuchos::ValidatortoIDMap&) const override {
    xml.addAttribute("key", static_cast<const OptionValidator&>(*validator).key());
  }

#ifdef HAVE_TEUCHOS_DEBUG
  Teuchos::RCP<const Validator> getDummyValidator() const override { return Teuchos::rcp(new OptionValidator("")); }
#endif
};

void register_converter() {
  static std::once_flag once;
  std::call_once(once, [] {
    Teuchos::ValidatorXMLConverterDB::addConverter(Teuchos::rcp(new OptionValidator("")),
                                                   Teuchos::rcp(new OptionValidatorConverter));
  });
}

/// Gives the value the type that a Teuchos user would.
void add_parameter(Teuchos::ParameterList& list, const std::string& name, const Option& option) {
  const std::string value = option.get();
  const auto set = [&](const auto& typed) {
    list.set(name, typed, join(option.description, " (", option.range, ")"),
             Teuchos::RCP<const Teuchos::ParameterEntryValidator>(new OptionValidator(option.key)));
  };
  const std::optional<double> number = parse_number(value);
  if (value == "true" || value == "false") return set(value == "true");
  if (!number) return set(value);
  if (option.is_integer) return set(static_cast<int>(*number));
  set(*number);
}

}  // namespace
}  // namespace detail

Options options_from(const Teuchos::ParameterList& list, Options defaults) {
  return detail::with_settings(std::move(defaults), detail::flatten(list));
}

Teuchos::ParameterList parameter_list(const Options& options) {
  detail::register_converter();
  Teuchos::ParameterList list("Kola");
  Options settings = options;
  for (const std::string& key : detail::keys_of(options)) {
    const detail::Option option = detail::find_option(settings, key);
    const std::size_t dot = option.key.find('.');
    Teuchos::ParameterList& group = dot == std::string::npos ? list : list.sublist(option.key.substr(0, dot));
    detail::add_parameter(group, option.key.substr(dot + 1), option);
  }
  return list;
}

}  // namespace kola
