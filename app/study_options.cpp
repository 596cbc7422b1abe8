#include <QFileInfo>

#include <algorithm>
#include <set>

#include "app/console.h"
#include "app/import_flags.h"
#include "app/study_arguments.h"
#include "core/base/text.h"
#include "core/running/score_files.h"

namespace asnmf {
namespace {

// The slider's value if it is listed, else the nearest that is, so that no unasked cell is run.
int nearestListed(const std::vector<int>& values, int wanted) {
  return *std::ranges::min_element(values, {},
                                   [wanted](int value) { return std::abs(std::int64_t{value} - wanted); });
}

// Those that only differ in how they cut at a rate come first, and the one that needs a file last.
QString splitChoices() {
  std::vector<SplitInfo> splits = allSplits();
  std::ranges::stable_sort(splits, {}, [](const SplitInfo& split) {
    return std::pair(split.value == SplitKind::Given, !sharesTest(split.value));
  });
  QStringList names;
  for (const SplitInfo& split : splits)
    names << split.name + QString(split.value == Study().split ? " (default)" : "");
  return joinWithOr(names);
}

// `outsideNames` are the models that the options have named so far.
void addOutsideModel(Document& document, const QString& assignment, bool topLists,
                     QStringList& outsideNames) {
  // The last = divides them, so that a name may hold one.
  const QString pattern = assignment.section('=', -1);
  if (pattern.isEmpty() || (!assignment.contains('=') && !QFileInfo(pattern).isDir()))
    throw Error(QString("\"%1\" is no folder, and not of the form NAME=FILE.").arg(assignment));
  Study& study = document.study;
  const auto found = findOutsideModel(document, assignment.section('=', 0, -2), pattern, topLists,
                                      study.data.size() == 1 ? std::optional(0) : std::nullopt);
  const QString name = found.front().name;
  if (!outsideNames.contains(name) &&
      std::erase_if(study.outside, [&](const OutsideScores& old) { return old.name == name; }) > 0)
    printNote(QString("These files replace the scores of %1 that the study had.").arg(name));
  if (!outsideNames.contains(name)) study.requireFreeName(name);
  outsideNames.append(name);
  for (const OutsideScores& scores : found) {
    const auto other = std::ranges::find_if(
        study.outside, [&](const OutsideScores& old) { return old.isReplacedBy(scores); });
    if (other != study.outside.end())
      throw Error(
          QString("%1 and %2 are both given for one split of %3.").arg(other->path, scores.path, name));
    study.outside.push_back(scores);
  }
}

}  // namespace

StudyArguments::StudyArguments(CLI::App& parser, Data data)
    : command(parser), takesMatrix_(data == Data::Matrix) {
  if (takesMatrix_) {
    addText("DATA", "TEXT",
            "A table, a Matrix Market file, a folder or archive of images, the word sample, or a saved study")
        ->required();
  } else {
    addText("DATA", "TEXT",
            "A ratings file, a benchmark's folder, an archive, the word sample, or a saved study")
        ->expected(1, -1)
        ->allow_extra_args()
        ->take_all()
        ->required();
    addModelOptions();
  }
  add("--seed", "N", "The first repeat's seed (default 0)", document.study.seed);
  command
      .add_option("--threads", threads_,
                  "How many threads to use (default all); the results do not depend on it")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  addImportFlags(command, import_, takesMatrix_ ? matrixOptionList() : importOptionList());
}

void StudyArguments::addModelOptions() {
  Study& study = document.study;
  add("--task", "ranking|ratings", "What the models predict (default ranking)",
      [&](const QString& text) { study.changeTask(parseName<Task>(text, "task")); });
  add("--rank", "R,…|auto",
      "The number of factors (default 64); auto chooses each model's on validation data",
      [&](const QString& text) {
        if (text == rankText(kAutoRank)) return study.showRank(kAutoRank);
        study.ranks = parseWholeNumbers(text, "--rank");
        study.chartRank = nearestListed(study.ranks, study.chartRank);
      });
  add("--seen", "excluded|allowed",
      "Whether a list may hold items that its user already has (default excluded); allowed implies a split "
      "by time",
      [&](const QString& text) { study.seen = parseName<Seen>(text, "rule for seen items"); });
  add("--command", "NAME=COMMAND",
      "Your own program as a model, as in 'Mine=python3 mine.py'; it is run for each fit with a job folder "
      "as its last argument; may be repeated",
      std::bind_front(addCommand, std::ref(study)))
      ->take_all();
  command.add_flag("--allow-commands")->description("Run the commands that a saved study holds");
  addSwitch("--tune", "Search each model's settings on a validation part of the training part", study.tune);
  add("--tune-for", "PROTOCOL:METRIC@K",
      "What to tune for, as in sampled:hr@10 (default full:ndcg@20, or rmse); implies --tune",
      [&](const QString& text) { study.tuning.target = parseMeasure(text); });
  add("--tune-budget", "FITS", "The most fits a model may try (default 36); implies --tune",
      study.tuning.budget);
  add("--tune-range", "NAME=LOW,HIGH",
      "Where to search, as in wmf.lambda=0.01,0.1 or rank=16,256; may be repeated; implies --tune",
      std::bind_front(applyRange, std::ref(study)))
      ->take_all();
  add("--set", "MODEL.SETTING=VALUE", "Fix a setting, as in wmf.iterations=10; may be repeated",
      std::bind_front(applySetting, std::ref(study)), Stage::WithModels)
      ->take_all();
}

void StudyArguments::addRateOptions() {
  Study& study = document.study;
  addText("--name", "TEXT",
          takesMatrix_ ? "What to call the data" : "What to call the dataset; repeat it for several")
      ->take_all();
  add("--rates", "PERCENT,…", "Training rates (default 60,70,80,90)", [&](const QString& text) {
    study.rates = parseWholeNumbers(text, "--rates");
    study.chartRate = nearestListed(study.rates, study.chartRate);
  });
  add("--repeats", "N", "How many seeds to average over (default 3)", study.repeats);
}

void StudyArguments::addComparisonOptions() {
  Study& study = document.study;
  add("--models", "NAME,…",
      QString("Any of %1 (default: those of %2 that suit the task and split)")
          .arg(allModelNames().join(", "), defaultModelNames().join(", ")),
      [&](const QString& text) {
        study.models = parseWords(text);
        if (study.models.isEmpty()) throw Error("--models: at least one model is needed.");
      });
  add("--variant", "NAME=MODEL", "A second copy of a model, set by --set NAME.SETTING=VALUE; may be repeated",
      std::bind_front(addVariant, std::ref(study)))
      ->take_all();
  add("--sweep", "MODEL.SETTING=V1,V2,…",
      "Also run a model at each of these values; rank=V1,V2,… sweeps every model's rank; may be repeated",
      std::bind_front(applySweep, std::ref(study)), Stage::WithModels)
      ->take_all();
  add("--validation", "PERCENT",
      "The validation part, as a share of all the data; it is cut from the training part (default: a tenth "
      "of that)",
      study.validationPercent);
  addText("--valid", "FILE", "A validation file, beside --test");
  addRateOptions();
  add("--k", "K,…", "List lengths (default 10,20,30,50)",
      [&](const QString& text) { study.ks = parseWholeNumbers(text, "--k"); });
  add("--protocols", "sampled,full",
      "Which protocols are computed (default both). Full ranking is the slower on a large catalogue",
      [&](const QString& text) {
        std::set<Protocol> named;
        for (const QString& name : text.split(','))
          named.insert(parseName<Protocol>(name.trimmed(), "protocol"));
        if (*named.rbegin() > Protocol::Full) throw Error("--protocols: choose from sampled and full.");
        study.onlyProtocol = named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
      });
  add("--split", "KIND", splitChoices(), study.split);
  addText("--test", "FILE", "A test file; implies --split given");
  add("--cold-items", "RULE", "For items without training data: missed (default), or scored as by asnmf 1.0",
      [&](const QString& text) { study.coldItems = parseName<ColdItems>(text, "rule for cold items"); });
  add("--scale", "LOW,HIGH", "The lowest and highest possible rating, which a certificate for ratings needs",
      [&](const QString& text) { study.ratingScale = parseRange(text, "--scale"); });
  add("--chart-rate", "PERCENT", "The rate of the K chart (default: the listed rate nearest 80)",
      study.chartRate);
  add("--chart-rank", "R", "The rank of the charts (default: the listed rank nearest 64)", study.chartRank);
}

void StudyArguments::addOutsideOptions() {
  const auto addModel = [this, names = std::make_shared<QStringList>()](bool topLists, const QString& text) {
    addOutsideModel(document, text, topLists, *names);
  };
  add("--outside", "NAME=FILE",
      "Compare your own model's user,item,score rows. FILE may hold {dataset}, {rate} and {seed}, or be a "
      "folder",
      std::bind_front(addModel, false), Stage::WithData)
      ->take_all();
  add("--outside-top", "NAME=FILE", "The same for a file that lists the top of each user's ranking",
      std::bind_front(addModel, true), Stage::WithData)
      ->take_all();
}

void StudyArguments::addExactIdsOption() {
  command.add_flag("--exact-ids")
      ->description(
          "Write ids such as +44 or =x to CSV as they are, for a program. A spreadsheet may run them");
}

}  // namespace asnmf
