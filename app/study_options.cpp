#include "app/study_options.h"

#include <QFileInfo>

#include <algorithm>
#include <set>

#include "app/console.h"
#include "app/import_flags.h"
#include "core/base/text.h"
#include "core/running/score_files.h"
#include "core/study/parse_options.h"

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

StudyOptions::StudyOptions(CLI::App& command) : arguments_(command) {
  command
      .add_option("DATA", arguments_.paths,
                  "A ratings file, a benchmark's folder, an archive, the word sample, or a saved study")
      ->required();
  arguments_.add("--task", "ranking|ratings", "What the models predict (default ranking)",
                 [](Document& document, const QString& value) {
                   document.study.changeTask(parseName<Task>(value, "task"));
                 });
  arguments_.add("--rank", "R,…|auto",
                 "The number of factors (default 64); auto chooses each model's on validation data",
                 [](Document& document, const QString& value) {
                   if (value == rankText(kAutoRank)) return document.study.showRank(kAutoRank);
                   document.study.ranks = parseWholeNumbers(value, "--rank");
                   document.study.chartRank = nearestListed(document.study.ranks, document.study.chartRank);
                 });
  arguments_.add(
      "--seed", "N", "The first repeat's seed (default 0)",
      [](Document& document, const QString& value) { document.study.seed = parseWhole(value, "--seed"); });
  arguments_.addSwitch("--tune", "Search each model's settings on a validation part of the training part",
                       [](Document& document, const QString&) { document.study.tune = true; });
  const auto addTuning = [&](const char* name, const char* valueName, const char* help,
                             const std::function<void(Study&, const QString&)>& edit) {
    return arguments_.add(name, valueName, help, [edit](Document& document, const QString& value) {
      document.study.tune = true;
      edit(document.study, value);
    });
  };
  addTuning("--tune-for", "PROTOCOL:METRIC@K",
            "What to tune for, as in sampled:hr@10 (default full:ndcg@20, or rmse); implies --tune",
            [](Study& study, const QString& value) { study.tuning.target = parseMeasure(value); });
  addTuning(
      "--tune-budget", "FITS", "The most fits a model may try (default 36); implies --tune",
      [](Study& study, const QString& value) { study.tuning.budget = parseWhole(value, "--tune-budget"); });
  addTuning("--tune-range", "NAME=LOW,HIGH",
            "Where to search, as in wmf.lambda=0.01,0.1 or rank=16,256; may be repeated; implies --tune",
            applyRange)
      ->take_all();
  arguments_
      .add(
          "--set", "MODEL.SETTING=VALUE", "Fix a setting, as in wmf.iterations=10; may be repeated",
          [](Document& document, const QString& value) { applySetting(document.study, value); },
          StudyArguments::Stage::WithModels)
      ->take_all();
  command
      .add_option("--threads", threads_,
                  "How many threads to use (default all); the results do not depend on it")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  addImportFlags(command, arguments_.import);
}

void StudyOptions::addComparisonOptions() {
  arguments_.add("--models", "NAME,…",
                 QString("Any of %1 (default: those of %2 that serve the task)")
                     .arg(allModelNames().join(", "), defaultModelNames().join(", ")),
                 [](Document& document, const QString& value) {
                   document.study.models = parseWords(value);
                   if (document.study.models.isEmpty())
                     throw Error("--models: at least one model is needed.");
                 });
  arguments_
      .add("--variant", "NAME=MODEL",
           "A second copy of a model, set by --set NAME.SETTING=VALUE; may be repeated",
           [](Document& document, const QString& value) { addVariant(document.study, value); })
      ->take_all();
  arguments_
      .add(
          "--sweep", "MODEL.SETTING=V1,V2,…",
          "Also run a model at each of these values; rank=V1,V2,… sweeps every model's rank; "
          "may be repeated",
          [](Document& document, const QString& value) { applySweep(document.study, value); },
          StudyArguments::Stage::WithModels)
      ->take_all();
  arguments_.add(
      "--validation", "PERCENT",
      "The validation part, as a share of all the data; it is cut from the training part (default: a "
      "tenth of that)",
      [](Document& document, const QString& value) {
        document.study.validationPercent = parseWhole(value, "--validation");
      });
  arguments_.command.add_option("--valid", arguments_.validationPath, "A validation file, beside --test")
      ->type_name("FILE");
  arguments_.command
      .add_option("--name", arguments_.datasetNames, "What to call the dataset; repeat it for several")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  arguments_.add("--rates", "PERCENT,…", "Training rates (default 60,70,80,90)",
                 [](Document& document, const QString& value) {
                   document.study.rates = parseWholeNumbers(value, "--rates");
                   document.study.chartRate = nearestListed(document.study.rates, document.study.chartRate);
                 });
  arguments_.add(
      "--k", "K,…", "List lengths (default 10,20,30,50)",
      [](Document& document, const QString& value) { document.study.ks = parseWholeNumbers(value, "--k"); });
  arguments_.add(
      "--protocols", "sampled,full",
      "Which protocols are computed (default both). Full ranking is the slower on a large catalogue",
      [](Document& document, const QString& value) {
        std::set<Protocol> named;
        for (const QString& name : value.split(','))
          named.insert(parseName<Protocol>(name.trimmed(), "protocol"));
        if (*named.rbegin() > Protocol::Full) throw Error("--protocols: choose from sampled and full.");
        document.study.onlyProtocol = named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
      });
  arguments_.add("--repeats", "N", "How many seeds to average over (default 3)",
                 [](Document& document, const QString& value) {
                   document.study.repeats = parseWhole(value, "--repeats");
                 });
  addSplitOption(splitChoices());
  arguments_.command.add_option("--test", arguments_.testPath, "A test file; implies --split given")
      ->type_name("FILE");
  arguments_.add("--cold-items", "RULE",
                 "For items without training data: missed (default), or scored as by asnmf 1.0",
                 [](Document& document, const QString& value) {
                   document.study.coldItems = parseName<ColdItems>(value, "rule for cold items");
                 });
  arguments_.add("--scale", "LOW,HIGH",
                 "The lowest and highest possible rating, which a certificate for ratings needs",
                 [](Document& document, const QString& value) {
                   document.study.ratingScale = parseRange(value, "--scale");
                 });
  arguments_.add("--chart-rate", "PERCENT", "The rate of the K chart (default: the listed rate nearest 80)",
                 [](Document& document, const QString& value) {
                   document.study.chartRate = parseWhole(value, "--chart-rate");
                 });
  arguments_.add("--chart-rank", "R", "The rank of the charts (default: the listed rank nearest 64)",
                 [](Document& document, const QString& value) {
                   document.study.chartRank = parseWhole(value, "--chart-rank");
                 });
}

void StudyOptions::addSplitOption(const QString& help) {
  arguments_.add("--split", "KIND", help, [](Document& document, const QString& value) {
    document.study.split = parseName<SplitKind>(value, "split");
  });
}

void StudyOptions::addOutsideOptions() {
  const auto add = [this](const char* name, const char* help, bool topLists) {
    const auto edit = [this, topLists](Document& document, const QString& value) {
      addOutsideModel(document, value, topLists, outsideNames_);
    };
    arguments_.add(name, "NAME=FILE", help, edit, StudyArguments::Stage::WithData)->take_all();
  };
  add("--outside",
      "Compare your own model's user,item,score rows. FILE may hold {dataset}, {rate} and {seed}, or be a "
      "folder",
      false);
  add("--outside-top", "The same for a file that lists the top of each user's ranking", true);
}

void StudyOptions::addExactIdsOption() {
  arguments_.command.add_flag("--exact-ids")
      ->description(
          "Write ids such as +44 or =x to CSV as they are, for a program. A spreadsheet may run them");
}

CsvText StudyOptions::csvText() const {
  return arguments_.isGiven("--exact-ids") ? CsvText::Exact : CsvText::Guarded;
}

LoadedStudy StudyOptions::load(const Progress& progress, const ImpliedOptions& implied) {
  if (threads_ > 0) threadLimit_.emplace(tbb::global_control::max_allowed_parallelism, threads_);
  return loadStudy(arguments_, implied, progress);
}

}  // namespace asnmf
