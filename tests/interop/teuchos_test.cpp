#include <gmock/gmock.h>

#include <Teuchos_XMLParameterListCoreHelpers.hpp>
#include <Teuchos_YamlParameterListCoreHelpers.hpp>
#include <kola/base/error.hpp>
#include <kola/interop/teuchos.hpp>

#include "io/scratch_folder.hpp"
#include "support/messages.hpp"

namespace kola::test {
namespace {

/// The options that differ from the defaults.
std::string changes_of(const Options& options) {
  std::string changes;
  for (const OptionDescription& option : option_table())
    if (options.get(option.key) != option.default_value) changes += option.key + "=" + options.get(option.key) + " ";
  return changes;
}

std::string changes_in(const std::string& name, const std::string& content) {
  return changes_of(read_options(ScratchFolder().add(name, content), Options().set("atol", "5")));
}

const char* const expected_changes = "solver=gmres rtol=1e-06 graphs=false gmres.restart=50 amg.cycle=w ";

TEST(ParameterLists, GiveOptionsOfAnyFittingTypeInSublistsOrByKey) {
  Teuchos::ParameterList list;
  list.set("solver", "gmres").set("rtol", 1e-6F).set("graphs", false).set("amg.cycle", "w");
  list.sublist("gmres").set("restart", 50LL);
  list.sublist("ilu");
  EXPECT_EQ(changes_of(options_from(list)), expected_changes);
}

TEST(ParameterLists, RefuseWhatWouldOtherwiseBeDropped) {
  const auto options_with = [](const char* name, auto value) {
    Teuchos::ParameterList list;
    list.sublist("gmres").set("restart", 5);
    return options_from(list.set(name, value));
  };
  EXPECT_TRUE(throws<OptionError>("Did you mean rtol", [&] { return options_with("rtoll", 0.1); }));
  EXPECT_TRUE(throws<OptionError>("twice", [&] { return options_with("gmres.restart", 6); }));
  EXPECT_TRUE(throws<OptionError>("2.5", [&] { return options_with("patience", 2.5); }));
  EXPECT_TRUE(throws<OptionError>("one number", [&] { return options_with("rtol", Teuchos::Array<int>(2)); }));
}

TEST(ParameterLists, ValidOnesAreDocumentedTypedAndValidate) {
  const Teuchos::ParameterList valid = valid_parameters();
  EXPECT_EQ(changes_of(options_from(valid)), "");
  EXPECT_EQ(valid.sublist("gmres").get<int>("restart"), 30);
  EXPECT_EQ(valid.get<double>("atol"), 0);
  EXPECT_THAT(valid.getEntry("rtol").docString(), testing::HasSubstr("Relative tolerance"));
  Teuchos::ParameterList list;
  EXPECT_NO_THROW(list.set("rtol", 1e-3).validateParameters(valid));
  EXPECT_THROW(list.set("rtol", 2.0).validateParameters(valid), OptionError);
}

TEST(ConfigurationFiles, ReadBackWhatTeuchosWrites) {
  const Options options = Options()
                              .set("solver", "gmres")
                              .set("rtol", "1e-6")
                              .set("graphs", "false")
                              .set("gmres.restart", "50")
                              .set("amg.cycle", "w");
  std::ostringstream xml;
  Teuchos::writeParameterListToXmlOStream(parameter_list(options), xml);
  EXPECT_EQ(changes_in("a.xml", xml.str()), expected_changes);
  EXPECT_EQ(changes_of(options_from(*Teuchos::getParametersFromXmlString(xml.str()))), expected_changes);
  std::ostringstream yaml;
  Teuchos::writeParameterListToYamlOStream(parameter_list(options), yaml);
  EXPECT_EQ(changes_in("a.yaml", yaml.str()), expected_changes);
}

TEST(ConfigurationFiles, HoldTheOptionsOfBlocks) {
  const std::string nested = "split:\n  0:\n    amg:\n      sweeps: 3\n";
  const char* key = "split.0.amg.sweeps";
  for (const std::string& text : {nested, std::string("Kola:\n  split.0.amg.sweeps: 3\n")})
    EXPECT_EQ(read_options(ScratchFolder().add("blocks.yaml", text)).get(key), "3") << text;
  EXPECT_EQ(options_from(parameter_list(Options().set(key, "3"))).get(key), "3");
}

TEST(ConfigurationFiles, EveryYamlSettingTakesEffect) {
  for (const char* text : {
           "solver: gmres\nrtol: 1e-6\natol: 0\ngraphs: false\ngmres:\n  restart: 50\namg:\n  cycle: w\n",
           "Kola v1.0:\n  solver: gmres\n  rtol: 1.0e-6\n  atol: 0\n  graphs: no\n  gmres.restart: 50\n  amg.cycle: "
           "'w'",
           "%YAML 1.1\n---\nsolver:\n    solver: \"gmres\"\n    rtol: 0.000001\n    atol: 0.0\n    graphs: Off\n"
           "    gmres: {restart: 50}\n    amg:\n        cycle: w\n...\n",
           "\xEF\xBB\xBF# Für ‖r‖\r\n\r\nsolver: gmres  # naïve\r\nrtol:\t1E-6 \r\natol: 0\r\ngraphs: "
           "false\r\ngmres:\r\n"
           "# restart: 9\r\n  restart: 50\r\n\r\namg:\r\n  cycle: w\r\nic:",
           "# first\rsolver: gmres # second\rrtol: 1e-6\r\ratol: 0\rgraphs: false\rgmres:\r  restart: 50\ramg.cycle: "
           "w\r",
           "solver: gmres\n# mixed\rrtol: 1e-6\r\natol: 0\n\rgraphs: false\ngmres.restart: 50\ramg.cycle: w",
           "--- # one\nsolver: gmres\nrtol: 1e-6\n...\n---\natol: 0\n...\n\xEF\xBB\xBFgraphs: false\n---\n"
           "gmres:\n\trestart: 50\namg:\n\tcycle: w\n",
           "solver: !!str gmres\nrtol: !!int 1e-6\natol: !!float 0\ngraphs: !!bool off\ngmres: {restart: !!int 50}\n"
           "amg.cycle: w\n",
       })
    EXPECT_EQ(changes_in("a.YML", text), expected_changes) << text;
  EXPECT_EQ(changes_in("a.yaml", "amg:\n  precision: float\n"), "atol=5 amg.precision=float ");
  EXPECT_EQ(changes_in("a.yaml", "# nothing yet\n"), "atol=5 ");
}

TEST(ConfigurationFiles, EveryXmlSettingTakesEffect) {
  EXPECT_EQ(changes_in("a.xml",
                       "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<!-- Für ‖r‖ -->\r\n"
                       R"(<ParameterList><ParameterList name="Kola">
                                     <Parameter name="solver" type="string" value="gmres"/>
                                     <Parameter name="rtol" type="double" value="1e-6"/>
                                     <Parameter name="atol" type="int" value="0"/>
                                     <Parameter name="graphs" type="bool" value="0"/>
                                     <Parameter name="gmres.restart" value="50"/>
                                     <ParameterList name="amg"><Parameter name="cycle" value="w"/></ParameterList>
                                   </ParameterList></ParameterList>)"),
            expected_changes);
  EXPECT_EQ(changes_in("a.xml", "<!-- a -->\r<ParameterList>\r\t<Parameter\rname='atol' value='1'/>\r</ParameterList>"),
            "atol=1 ");
}

TEST(ConfigurationFiles, NoSettingIsPassedOver) {
  const auto refuses = [](const char* name, const std::string& text, const char* cause) {
    EXPECT_TRUE(throws<Error>(cause, [&] { return changes_in(name, text); })) << text;
  };
  refuses("a.yaml", "# a\r\rrtol: 0.1\ratol = 3\r", "line 4");
  refuses("a.yaml", "# a\xC2\x85rtol: 0.1", "line ends");
  refuses("a.yaml", "# a\xE2\x80\xA8rtol: 0.1", "line ends");
  refuses("a.yaml", std::string("\xFF\xFE#\0\r\0r\0:\0", 10), "UTF-8");
  refuses("a.yaml", "rtol: 0.1\n---\nrtol: 0.2\n", "rtol");
  refuses("a.yaml", "amg:\n  cycle: w\namg:\n  sweeps: 2\n", "amg");
  refuses("a.yaml", "amg: {cycle: w, cycle: v}\n", "cycle");
  refuses("a.yaml", "patience: !!int 2.5\n", "'2.5'");

  const auto list = [](const std::string& content) { return "<ParameterList>" + content + "</ParameterList>"; };
  const std::string rtol = "<Parameter name='rtol' value='0.1'/>";
  refuses("a.xml", list(rtol + rtol), "twice");
  refuses("a.xml", list("") + list(rtol), "more than one root");
  refuses("a.xml", list(rtol.substr(1)), "holds text");
  refuses("a.xml", list("<Parameter name='atol' value='1'>2</Parameter>"), "holds text");
  refuses("a.xml", list("<Parameter name='atol' value='1'>" + rtol + "</Parameter>"), "holds a <Parameter>");
  refuses("a.xml", list("<Validators>" + rtol + "</Validators>"), "holds a <Parameter>");
  refuses("a.xml", list("<ParameterList name='rtol' value='0.1'/>"), "holds a value");
  refuses("a.xml", list("<ParameterList name='amg' sweeps='2'/>"), "attribute sweeps");
  refuses("a.xml", "<ParameterList rtol='0.1'/>", "attribute rtol");
}

TEST(ConfigurationFiles, BadOnesNameTheFileAndTheCause) {
  const auto refuses = [](const char* name, const std::string& text, const char* cause) {
    EXPECT_TRUE(throws<Error>(cause, [&] { return changes_in(name, text); }));
    EXPECT_TRUE(throws<Error>(name, [&] { return changes_in(name, text); }));
  };
  refuses("a.yaml", "rtol: 0,001\n", "'0,001'");
  refuses("a.yaml", "rtol:\n", "rtol cannot be ''");
  refuses("a.yaml", "rtol: 0.1\nrtol: 0.2\n", "rtol");
  refuses("a.yaml", "# a\n\nrtol: 0.1\natol = 3\n", "line 4");
  refuses("a.yaml", "one:\n  rtol: 0.1\ntwo:\n  atol: 1\n", "one.rtol");
  refuses("a.yaml", std::string("r\0t\0o\0l\0", 8), "UTF-8");
  refuses("a.yaml", std::string(100000, '\n'), "64 KiB");
  refuses("a.xml", R"(<ParameterList><Parameter name="patience" type="int" value="2.5"/></ParameterList>)", "'2.5'");
  refuses("a.xml", R"(<ParameterList><Parameter name="rtol"/></ParameterList>)", "a value");
  refuses("a.xml", "<ParameterList>\n<Parameter>\n</ParameterList>", "line 3");
  refuses("a.xml", "", "empty");
  refuses("a.json", "{}", ".yaml");
}

}  // namespace
}  // namespace kola::test
