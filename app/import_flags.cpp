#include "app/import_flags.h"

namespace asnmf {

void addImportFlags(CLI::App& command, ImportOptions& options) {
  using Kind = ImportOption::Kind;
  for (const ImportOption& option : importOptionList()) {
    const std::string name = "--" + option.name.toStdString();
    const std::string help = option.help.toStdString();
    const auto set = [&option, &options](const std::string& text) {
      option.set(options, QString::fromStdString(text));
    };
    QStringList choices;
    for (const ImportOption::Choice& choice : option.choices) choices << choice.name;
    const std::string type = option.kind == Kind::Choice   ? choices.join('|').toStdString()
                             : option.kind == Kind::Column ? "COLUMN"
                             : option.kind == Kind::Number ? "NUMBER"
                                                           : "TEXT";
    CLI::Option* added = option.kind == Kind::Switch
                             ? command.add_flag_callback(
                                   name, [set] { set("true"); }, help)
                             : command.add_option_function<std::string>(name, set, help)->type_name(type);
    added->group("Import options (each is worked out from the file when left out)");
  }
}

}  // namespace asnmf
