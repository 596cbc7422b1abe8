#pragma once

#include <CLI/CLI.hpp>

#include <functional>

#include "core/study/document.h"

namespace asnmf {

// What the command line says about a study. Most options are edits of a Document.
class StudyArguments {
 public:
  using Edit = std::function<void(Document&, const QString& value)>;
  // When an edit is made: first, once the models and variants are known, or once the data are loaded. Within
  // a stage the order is that of their declaration, whatever the order on the command line.
  enum class Stage { Study, WithModels, WithData };

  explicit StudyArguments(CLI::App& parser) : command(parser) {}
  Q_DISABLE_COPY_MOVE(StudyArguments)

  CLI::Option* add(const char* name, const char* valueName, const QString& help, Edit edit,
                   Stage stage = Stage::Study);
  CLI::Option* addSwitch(const char* name, const char* help, Edit edit);

  bool offers(const char* name) const { return command.get_option_no_throw(name) != nullptr; }
  bool isGiven(const char* name) const { return offers(name) && command.count(name) > 0; }
  void apply(Stage stage, Document& document) const;

  CLI::App& command;
  std::vector<std::string> paths;
  std::string testPath;
  std::string validationPath;
  std::vector<std::string> datasetNames;
  ImportOptions import;

 private:
  struct EditOption {
    const CLI::Option* option;
    Stage stage;
    Edit edit;
  };
  std::vector<EditOption> edits_;
};

}  // namespace asnmf
