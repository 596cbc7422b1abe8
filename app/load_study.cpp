#include "app/load_study.h"

#include <algorithm>

#include "app/console.h"
#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/running/runner.h"
#include "core/study_file/study_file.h"
#include "ui/charts/font_families.h"

namespace asnmf {
namespace {

// --test or --valid, or empty where neither is given.
QString givenFileOption(const StudyArguments& arguments) {
  return !arguments.testPath.empty() ? "--test" : !arguments.validationPath.empty() ? "--valid" : "";
}

Document startingDocument(const StudyArguments& arguments) {
  const std::vector<std::string>& paths = arguments.paths;
  const QString fileOption = givenFileOption(arguments);
  const auto namesStudy = [](const std::string& path) { return isStudyPath(QString::fromStdString(path)); };
  if (std::ranges::any_of(paths, namesStudy)) {
    if (paths.size() > 1) throw Error("Name either one study or data files, not both.");
    if (!fileOption.isEmpty() || arguments.import != ImportOptions())
      throw Error("A study says how its data are read, so --test, --valid and import options do not apply.");
    return openStudy(QString::fromStdString(paths.front()));
  }
  if (!fileOption.isEmpty() && paths.size() > 1)
    throw Error(QString("%1 belongs to one dataset, and several were named.").arg(fileOption));
  Document document;
  for (const std::string& path : paths) {
    document.study.data.push_back(
        absoluteSource({QString::fromStdString(path), QString::fromStdString(arguments.testPath),
                        arguments.import, QString::fromStdString(arguments.validationPath)}));
  }
  if (!fileOption.isEmpty()) document.study.split = SplitKind::Given;
  return document;
}

void applyDatasetNames(const std::vector<std::string>& names, Study& study) {
  if (names.size() > study.data.size()) throw Error("--name was given more often than there are datasets.");
  for (std::size_t index = 0; index < names.size(); ++index)
    study.data[index].name = QString::fromStdString(names[index]);
}

// The analyses show the chosen metric too, and one that only full ranking has implies that protocol.
void followMetric(Document& document, bool protocolIsGiven) {
  View& view = document.view;
  const MetricInfo& metric = infoOf(view.metric);
  if (!protocolIsGiven && metric.protocols.front() == Protocol::Full) view.protocol = Protocol::Full;
  view.analysed = metric.hasK() ? Measure{Protocol::Full, view.metric, shownK(document)}
                                : Measure{Protocol::Ratings, view.metric, 0};
}

void requireConsistent(const StudyArguments& arguments, const Document& document) {
  const Study& study = document.study;
  if (const QString option = givenFileOption(arguments); !option.isEmpty() && study.split != SplitKind::Given)
    throw Error(QString("%1 implies --split given, and another split was named.").arg(option));
  if (arguments.isGiven("--validation") && !study.sizesValidation())
    throw Error(study.split == SplitKind::Given
                    ? "Give either --validation or --valid."
                    : QString("%1 validates on %2, so --validation does not apply.")
                          .arg(capitalised(nameOf(study.split)), infoOf(study.split).validation));
  for (const Variant& variant : study.variants) {
    if (arguments.isGiven("--variant")) infoOf(study.task).requireServedBy(modelNamed(variant.model));
  }
  if (arguments.isGiven("--models")) {
    for (const QString& model : study.models) infoOf(study.task).requireServedBy(modelNamed(model));
  }
  if (arguments.isGiven("--rates") && !usesRate(study.split))
    printNote(QString("The %1 split has no rate, so --rates does not apply.").arg(nameOf(study.split)));
  if (arguments.isGiven("--scale") && !usesValues(study.task))
    printNote("The ranking task has no ratings, so --scale does not apply.");
  for (const auto& [model, chosen] : study.settings) {
    if (arguments.isGiven("--set") && !study.builtInModels().contains(model))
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
  if (arguments.isGiven("--chart-k") && shown.k != document.view.k)
    throw Error("--chart-k must be one of the values of --k.");
}

void loadDatasets(LoadedStudy& loaded, const Progress& progress) {
  Document& document = loaded.document;
  document.results.resize(document.study.data.size());
  for (OutsideScores& scores : document.study.outside) scores.rehash();
  for (std::size_t index = 0; index < document.results.size(); ++index) {
    const DataSource& source = document.study.data[index];
    if (loaded.fromStudyFile && !missingFileOf(source).isEmpty()) {
      loaded.datasets.emplace_back();
      continue;
    }
    const DatasetPtr dataset = loaded.datasets.emplace_back(loadDataset(source, progress));
    for (const QString& warning : dataset->warnings)
      printNote(QString("Warning: %1: %2").arg(dataset->name, warning));
    if (document.attach(static_cast<int>(index), *dataset)) {
      printNote(QString("%1 has changed since the study was saved, so its saved results are out of date.")
                    .arg(source.path));
    }
  }
  document.alignResults();
}

}  // namespace

LoadedStudy loadStudy(const StudyArguments& arguments, const ImpliedOptions& implied,
                      const Progress& progress) {
  using Stage = StudyArguments::Stage;
  LoadedStudy loaded{startingDocument(arguments), {}};
  Document& document = loaded.document;
  Study& study = document.study;
  loaded.fromStudyFile = !document.results.empty();

  if (implied.task && !arguments.isGiven("--task")) study.changeTask(*implied.task);
  arguments.apply(Stage::Study, document);
  // A variant runs whether or not it is listed.
  study.models.removeIf(
      [&](const QString& name) { return findModel(name) == nullptr && study.modelOf(name) != nullptr; });
  arguments.apply(Stage::WithModels, document);
  applyDatasetNames(arguments.datasetNames, study);
  if (arguments.isGiven("--metric")) followMetric(document, arguments.isGiven("--protocol"));
  if (implied.adjust) implied.adjust(study);
  document.validate();
  requireConsistent(arguments, document);

  loadDatasets(loaded, progress);
  arguments.apply(Stage::WithData, document);
  for (const DatasetResults& results : document.results) {
    if (!loaded.fromStudyFile || arguments.isGiven("--rank"))
      printNotes({limitRankSearch(study, results.facts)});
  }
  document.validate();
  document.alignResults();
  if (arguments.offers("--font") && !arguments.isGiven("--font"))
    printNotes({fallBackToUsualFont(document.view.style)});
  return loaded;
}

}  // namespace asnmf
