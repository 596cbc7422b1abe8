#include "app/import_flags.h"

#include <algorithm>

namespace asnmf {

void addImportFlags(CLI::App& command, ImportOptions& options, const std::vector<ImportOption>& list) {
  using Kind = ImportOption::Kind;
  for (const ImportOption& option : list) {
    const std::string name = "--" + option.name.toStdString();
    const std::string help = option.help.toStdString();
    const auto give = [&option, &options](const std::string& text) {
      option.give(options, QString::fromStdString(text));
    };
    QStringList choices;
    for (const ImportOption::Choice& choice : option.choices) choices << choice.name;
    const std::string type = option.kind == Kind::Choice   ? choices.join('|').toStdString()
                             : option.kind == Kind::Column ? "COLUMN"
                             : option.kind == Kind::Number ? "NUMBER"
                                                           : "TEXT";
    CLI::Option* added = nullptr;
    if (option.kind == Kind::Switch) {
      added = command.add_flag_callback(
          name, [give] { give({}); }, help);
    } else if (option.kind == Kind::Filters) {
      const auto giveEach = [give](const std::vector<std::string>& texts) {
        std::ranges::for_each(texts, give);
      };
      added = command.add_option_function<std::vector<std::string>>(name, giveEach, help)
                  ->type_name("COLUMN=A,B")
                  ->allow_extra_args(false);
    } else {
      added = command.add_option_function<std::string>(name, give, help)->type_name(type);
    }
    added->group("Import options (each is worked out from the file when left out)");
  }
}

}  // namespace asnmf
