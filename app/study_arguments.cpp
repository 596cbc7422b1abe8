#include "app/study_arguments.h"

namespace asnmf {

CLI::Option* StudyArguments::add(const char* name, const char* valueName, const QString& help, Edit edit,
                                 Stage stage) {
  CLI::Option* option =
      command.add_option(name)->description(help.toStdString())->type_name(valueName)->expected(1);
  edits_.push_back({option, stage, std::move(edit)});
  return option;
}

CLI::Option* StudyArguments::addSwitch(const char* name, const char* help, Edit edit) {
  CLI::Option* option = command.add_flag(name)->description(help);
  edits_.push_back({option, Stage::Study, std::move(edit)});
  return option;
}

void StudyArguments::apply(Stage stage, Document& document) const {
  for (const EditOption& entry : edits_) {
    if (entry.stage != stage) continue;
    for (const std::string& value : entry.option->results())
      entry.edit(document, QString::fromStdString(value));
  }
}

}  // namespace asnmf
