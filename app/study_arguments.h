#pragma once

#include <CLI/CLI.hpp>
#include <tbb/global_control.h>

#include <functional>

#include "core/base/csv.h"
#include "core/study/document.h"
#include "core/study/parse_options.h"

namespace asnmf {

// What a command's own options say about the study.
struct ImpliedOptions {
  std::optional<Task> task = {};            // Acts like --task, unless that is given.
  std::function<void(Study&)> adjust = {};  // Called after the study's options, and before the checks.
  bool testsOnSplit = true;                 // If not, the split only says how the data are validated.
};

// A command's options, most of which are edits of `document`. Keep it alive until the command has run.
class StudyArguments {
 public:
  // When an edit is made: first, once the models and variants are known, once the data are loaded, or when
  // the command says. Within a stage the order is that of their declaration, whatever the order on the
  // command line.
  enum class Stage { Study, WithModels, WithData, WithResults };

  enum class Data { Ratings, Matrix };

  // Adds DATA, the import options, --seed and --threads; for ratings also --task, --rank, --set and the
  // options for tuning.
  explicit StudyArguments(CLI::App& parser, Data data = Data::Ratings);
  Q_DISABLE_COPY_MOVE(StudyArguments)

  // Models, variants, sweeps, splits, rates, K values and repeats.
  void addComparisonOptions();
  // Of those, the name, rates and repeats.
  void addRateOptions();
  void addOutsideOptions();
  // The main table and the analyses. They may name outside models, so add them after those options.
  void addAnalysisOptions();
  // The what-if values, and what figures show and how large they are.
  void addFigureOptions();
  void addExactIdsOption();

  // `target` is a function of the option's text, or a part of `document` that the text is parsed into.
  template <class Target>
  CLI::Option* add(const char* name, const char* valueName, const QString& help, Target&& target,
                   Stage stage = Stage::Study) {
    CLI::Option* option = addText(name, valueName, help);
    if constexpr (std::is_invocable_v<Target, QString>) {
      edits_.push_back({option, stage, std::forward<Target>(target)});
    } else {
      edits_.push_back(
          {option, stage, [name, &target](const QString& text) { parseInto(target, text, name); }});
    }
    return option;
  }
  void addSwitch(const char* name, const char* help, bool& target, bool value = true);
  // An option that is read with text() or texts().
  CLI::Option* addText(const char* name, const char* valueName, const QString& help);

  bool isGiven(const char* name) const { return !texts(name).isEmpty(); }
  QStringList texts(const char* name) const;
  QString text(const char* name) const { return texts(name).value(0); }
  CsvText csvText() const { return isGiven("--exact-ids") ? CsvText::Exact : CsvText::Guarded; }

  // Makes `document` the defaults or the study file, with the options that were given on top, and loads its
  // data. Throws Error.
  void load(const Progress& progress, const ImpliedOptions& implied = {});

  void apply(Stage stage) const;

  CLI::App& command;
  Document document;
  std::vector<DatasetPtr> datasets;  // Null where a study's data is gone.
  bool fromStudyFile = false;

 private:
  struct Edit {
    const CLI::Option* option;
    Stage stage;
    std::function<void(const QString&)> apply;
  };

  template <class Value>
  static void parseInto(Value& value, const QString& text, const QString& option) {
    if constexpr (std::is_same_v<Value, QString>) {
      value = text;
    } else if constexpr (std::is_same_v<Value, int>) {
      value = parseWhole(text, option);
    } else if constexpr (std::is_enum_v<Value>) {
      value = parseName<Value>(text, option.mid(2));
    } else {
      value = parseReal(text, option);
    }
  }
  void addModelOptions();
  Document startingDocument() const;
  void loadDatasets(const Progress& progress);

  bool takesMatrix_;
  ImportOptions import_;
  int threads_ = 0;
  std::optional<tbb::global_control> threadLimit_;
  std::vector<Edit> edits_;
};

}  // namespace asnmf
