#include "app/study_arguments.h"

#include <algorithm>

#include "app/console.h"
#include "core/base/text.h"
#include "core/explore/advice.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/churn_figures.h"
#include "core/running/runner.h"
#include "core/study/parts_study.h"
#include "core/study_file/study_file.h"
#include "ui/charts/font_families.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

// --test or --valid, or empty where neither is given.
QString givenFileOption(const StudyArguments& arguments) {
  return arguments.isGiven("--test") ? "--test" : arguments.isGiven("--valid") ? "--valid" : "";
}

// The analyses show the chosen metric too, and one that only full ranking has implies that protocol.
void followMetric(Document& document, bool protocolIsGiven) {
  View& view = document.view;
  const MetricInfo& metric = infoOf(view.metric);
  if (!protocolIsGiven && metric.protocols.front() == Protocol::Full) view.protocol = Protocol::Full;
  view.analysed = metric.hasK() ? Measure{Protocol::Full, view.metric, shownK(document)}
                                : Measure{Protocol::Ratings, view.metric, 0};
}

// Only a split by time can test on seen items.
void followSeen(StudyArguments& arguments) {
  Study& study = arguments.document.study;
  if (!arguments.isGiven("--seen") || study.seenInSplit() == study.seen) return;
  if (arguments.isGiven("--split") || study.split == SplitKind::Given) {
    throw Error(QString("The %1 split puts each pair on one side only, so a seen item could never be a hit. "
                        "--seen allowed needs --split time, user-time or leave-last.")
                    .arg(nameOf(study.split)));
  }
  study.split = SplitKind::Time;
  printNote("--seen allowed implies --split time: only a split by time puts a pair on both sides.");
}

void requireConsistent(const StudyArguments& arguments) {
  const Document& document = arguments.document;
  const Study& study = document.study;
  if (const QString option = givenFileOption(arguments); !option.isEmpty() && study.split != SplitKind::Given)
    throw Error(QString("%1 implies --split given, and another split was named.").arg(option));
  if (arguments.isGiven("--validation") && !study.sizesValidation())
    throw Error(study.split == SplitKind::Given
                    ? "Give either --validation or --valid."
                    : QString("%1 validates on %2, so --validation does not apply.")
                          .arg(capitalised(nameOf(study.split)), infoOf(study.split).validation));
  for (const Variant& variant : study.variants) {
    if (arguments.isGiven("--variant")) study.requireSuited(study.originalModel(variant.model));
  }
  if (arguments.isGiven("--models")) {
    for (const QString& model : study.models) study.requireSuited(modelNamed(model));
  }
  for (const Command& command : study.commands) {
    if (study.leavesUntuned(command.name))
      printNote(QString("%1 is not tuned: give it a range, as in --tune-range %1.SETTING=LOW,HIGH.")
                    .arg(command.name));
  }
  if (arguments.isGiven("--rates") && !usesRate(study.split))
    printNote(QString("The %1 split has no rate, so --rates does not apply.").arg(nameOf(study.split)));
  if (arguments.isGiven("--scale") && !usesValues(study.task))
    printNote("The ranking task has no ratings, so --scale does not apply.");
  // recommend may name one that the study lacks.
  const QString named = arguments.text("--model");
  for (const auto& [model, chosen] : study.settings) {
    if (arguments.isGiven("--set") && !study.builtInModels().contains(model) && named != model &&
        named != kBestModel)
      printNote(QString("%1 is not among the models, so its settings do not apply.").arg(model));
  }
  if (arguments.isGiven("--tune-range") && study.tuning.ranges.contains(kRankRange) && !study.choosesRank())
    throw Error("A range of ranks needs --rank auto.");
  if (arguments.isGiven("--protocols") && infoOf(study.task).protocols.size() == 1)
    throw Error("--protocols is for ranking.");
  if (arguments.isGiven("--protocol") && shownProtocol(document) != document.view.protocol)
    throw Error("--protocol must be one of the values of --protocols.");
  const Measure shown = rateMeasure(document);
  if (arguments.isGiven("--metric") && shown.metric != document.view.metric) {
    throw Error(QString("--metric: the %1 protocol has no %2.")
                    .arg(nameOf(shown.protocol), nameOf(document.view.metric)));
  }
  if (study.findsParts() && arguments.isGiven("--line") && isChurnLine(document.view.line))
    throw Error("--line: churn is measured only for recommenders.");
  if (arguments.isGiven("--chart-k") && shown.k != document.view.k)
    throw Error("--chart-k must be one of the values of --k.");
}

}  // namespace

CLI::Option* StudyArguments::addText(const char* name, const char* valueName, const QString& help) {
  return command.add_option(name)->description(help.toStdString())->type_name(valueName)->expected(1);
}

void StudyArguments::addSwitch(const char* name, const char* help, bool& target, bool value) {
  edits_.push_back({command.add_flag(name)->description(help), Stage::Study,
                    [&target, value](const QString&) { target = value; }});
}

QStringList StudyArguments::texts(const char* name) const {
  QStringList given;
  if (const CLI::Option* option = command.get_option_no_throw(name)) {
    for (const std::string& value : option->results()) given << QString::fromStdString(value);
  }
  return given;
}

void StudyArguments::apply(Stage stage) const {
  for (const Edit& edit : edits_) {
    if (edit.stage != stage) continue;
    for (const std::string& value : edit.option->results()) edit.apply(QString::fromStdString(value));
  }
}

Document StudyArguments::startingDocument() const {
  const QStringList paths = texts("DATA");
  const QString fileOption = givenFileOption(*this);
  if (std::ranges::any_of(paths, isStudyPath)) {
    if (paths.size() > 1) throw Error("Name either one study or data files, not both.");
    if (!fileOption.isEmpty() || import_ != ImportOptions())
      throw Error("A study says how its data are read, so --test, --valid and import options do not apply.");
    Document opened = openStudy(paths.front());
    if (opened.study.findsParts() == takesMatrix_) return opened;
    throw Error(paths.front() + (takesMatrix_
                                     ? " is a study of recommenders, not of parts. Use asnmf run."
                                     : " is a study of parts, not of recommenders. Use asnmf parts."));
  }
  if (takesMatrix_) return {partsStudy(absoluteSource({paths.front(), {}, import_})), {}, {}};
  if (!fileOption.isEmpty() && paths.size() > 1)
    throw Error(QString("%1 belongs to one dataset, and several were named.").arg(fileOption));
  Document fresh;
  for (const QString& path : paths)
    fresh.study.data.push_back(absoluteSource({path, text("--test"), import_, text("--valid")}));
  if (!fileOption.isEmpty()) fresh.study.split = SplitKind::Given;
  return fresh;
}

void StudyArguments::loadDatasets(const Progress& progress) {
  for (OutsideScores& scores : document.study.outside) scores.rehash();
  datasets.resize(document.study.data.size());
  for (int index = 0; index < std::ssize(datasets); ++index) {
    const DataSource& source = document.study.data[index];
    if (fromStudyFile && !missingFileOf(source).isEmpty()) continue;
    datasets[index] = fromStudyFile
                          ? loadSavedData(source, document.results[index].facts.contentHash, progress)
                          : loadData(source, progress);
    const Dataset& dataset = *datasets[index];
    for (const QString& warning : dataset.warnings)
      printNote(QString("Warning: %1: %2").arg(dataset.name, warning));
    if (const QString reason = document.attach(index, dataset); !reason.isEmpty())
      printNote(source.path + ": " + reason);
  }
  document.alignResults();
}

void StudyArguments::load(const Progress& progress, const ImpliedOptions& implied) {
  if (threads_ > 0) threadLimit_.emplace(tbb::global_control::max_allowed_parallelism, threads_);
  document = startingDocument();
  fromStudyFile = !document.results.empty();
  Study& study = document.study;

  if (implied.task && !isGiven("--task")) study.changeTask(*implied.task);
  for (Command& saved : study.commands) {
    saved.rehash();
    if (isGiven("--allow-commands")) saved.allow();
  }
  apply(Stage::Study);
  for (const Command& saved : study.commands) {
    if (!saved.isAllowed()) printNote(saved.refusal());
  }
  if (implied.testsOnSplit) followSeen(*this);
  study.tune = study.tune || isGiven("--tune-for") || isGiven("--tune-budget") || isGiven("--tune-range");
  // A variant or a command runs whether or not it is listed.
  study.models.removeIf(
      [&](const QString& name) { return findModel(name) == nullptr && study.modelOf(name) != nullptr; });
  apply(Stage::WithModels);
  const QStringList names = texts("--name");
  if (names.size() > std::ssize(study.data))
    throw Error("--name was given more often than there are datasets.");
  for (qsizetype index = 0; index < names.size(); ++index) study.data[index].name = names[index];
  if (isGiven("--metric")) followMetric(document, isGiven("--protocol"));
  if (implied.adjust) implied.adjust(study);
  document.validate();
  requireConsistent(*this);

  loadDatasets(progress);
  apply(Stage::WithData);
  for (DatasetResults& results : document.results) {
    if (!takesMatrix_ && (!fromStudyFile || isGiven("--rank")))
      printNotes({limitRankSearch(study, results.facts)});
    if (isGiven("--time-fits"))
      results.store.removeIf([](const Result& any) { return std::holds_alternative<FitTime>(any); });
  }
  document.validate();
  document.alignResults();
  if (command.get_option_no_throw("--font") != nullptr && !isGiven("--font"))
    printNotes({fallBackToUsualFont(document.view.style)});
}

}  // namespace asnmf
