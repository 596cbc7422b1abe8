#include "app/study_options.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <tbb/global_control.h>

#include <algorithm>

#include "app/console.h"
#include "app/import_flags.h"
#include "core/base/files.h"
#include "core/report/compare_text.h"
#include "core/study/parse_options.h"
#include "core/study/study_file.h"

namespace asnmf {
namespace {

using Edit = std::function<void(Document&, const QString& value)>;

double parseReal(const QString& text, const QString& option) {
  bool isNumber = false;
  const double value = text.toDouble(&isNumber);
  if (!isNumber || !std::isfinite(value))
    throw Error(QString("%1: \"%2\" is not a number.").arg(option, text));
  return value;
}

int parseWhole(const QString& text, const QString& option) {
  const std::vector<int> values = parseWholeNumbers(text, option);
  if (values.size() > 1) throw Error(QString("%1 takes one number, not \"%2\".").arg(option, text));
  return values.front();
}

// The slider's value if it is listed, else the nearest that is, so that no unasked cell is run.
int nearestListed(const std::vector<int>& values, int wanted) {
  return *std::ranges::min_element(values, {},
                                   [wanted](int value) { return std::abs(std::int64_t{value} - wanted); });
}

}  // namespace

struct StudyOptions::State {
  CLI::App& command;
  std::vector<std::string> paths = {};
  std::string testPath = {};
  ImportOptions import = {};
  int threads = 0;
  QStringList outsideNames = {};  // Those that the options have named so far.
  std::optional<tbb::global_control> threadLimit = {};
  // Applied in the order of their declaration, whatever the order on the command line.
  std::vector<std::pair<CLI::Option*, Edit>> edits = {};

  CLI::Option* add(const char* name, const char* valueName, const char* help, Edit edit) {
    CLI::Option* option = command.add_option(name)->description(help)->type_name(valueName)->expected(1);
    edits.emplace_back(option, std::move(edit));
    return option;
  }

  void addSwitch(const char* name, const char* help, Edit edit) {
    edits.emplace_back(command.add_flag(name)->description(help), std::move(edit));
  }

  bool isGiven(const char* name) const {
    const CLI::Option* option = command.get_option_no_throw(name);
    return option != nullptr && option->count() > 0;
  }

  void addOutside(Study& study, const QString& assignment, bool topLists) {
    const QString name = assignment.section('=', 0, -2);
    if (!outsideNames.contains(name) &&
        std::erase_if(study.outside, [&](const OutsideScores& old) { return old.name == name; }) > 0)
      printNote(QString("These files replace the scores of %1 that the study had.").arg(name));
    outsideNames.append(name);
    addOutsideModel(study, assignment, topLists);
  }

  Document startingDocument() const {
    const bool namesStudy = std::ranges::any_of(
        paths, [](const std::string& path) { return isStudyPath(QString::fromStdString(path)); });
    if (namesStudy) {
      if (paths.size() > 1) throw Error("Name either one study or data files, not both.");
      if (!testPath.empty() || import != ImportOptions())
        throw Error("A study says how its data are read, so --test and import options do not apply.");
      return openStudy(QString::fromStdString(paths.front()));
    }
    if (!testPath.empty() && paths.size() > 1)
      throw Error("--test belongs to one dataset, and several were named.");
    Document document;
    for (const std::string& path : paths) {
      document.study.data.push_back(
          absoluteSource({QString::fromStdString(path), QString::fromStdString(testPath), import}));
    }
    if (!testPath.empty()) document.study.split = SplitKind::Given;
    return document;
  }

  void requireConsistent(const Document& document) const {
    const Study& study = document.study;
    if (!testPath.empty() && study.split != SplitKind::Given)
      throw Error("--test implies --split given, and another split was named.");
    if (isGiven("--models")) {
      for (const QString& model : study.models) modelNamed(model).requireServes(study.task);
    }
    if (isGiven("--rates") && !usesRate(study.split))
      printNote(QString("The %1 split has no rate, so --rates does not apply.").arg(nameOf(study.split)));
    for (const auto& [model, chosen] : study.settings) {
      if (isGiven("--set") && !study.builtInModels().contains(model))
        printNote(QString("%1 is not among the models, so its settings do not apply.").arg(model));
    }
    if (isGiven("--tune-range") && study.tuning.ranges.contains(kRankRange) && !study.choosesRank())
      throw Error("A range of ranks needs --rank auto.");
    const Measure shown = rateMeasure(document);
    if (isGiven("--metric") && shown.metric != document.view.metric) {
      throw Error(QString("--metric: the %1 protocol has no %2.")
                      .arg(nameOf(shown.protocol), nameOf(document.view.metric)));
    }
    if (isGiven("--chart-k") && shown.k != document.view.k)
      throw Error("--chart-k must be one of the values of --k.");
  }
};

StudyOptions::StudyOptions(CLI::App& command) : state_(new State{command}) {
  State& state = *state_;
  command
      .add_option("DATA", state.paths,
                  "A ratings file, a benchmark's folder, an archive, the word sample, or a saved study")
      ->required();
  state.add("--task", "ranking|ratings", "What the models predict (default ranking)",
            [](Document& document, const QString& value) {
              document.study.changeTask(parseName<Task>(value, "task"));
            });
  state.add("--rank", "R,…|auto",
            "The number of factors (default 64); auto chooses each model's on validation data",
            [](Document& document, const QString& value) {
              if (value == rankText(kAutoRank)) return document.study.showRank(kAutoRank);
              document.study.ranks = parseWholeNumbers(value, "--rank");
              document.study.chartRank = nearestListed(document.study.ranks, document.study.chartRank);
            });
  state.add(
      "--seed", "N", "The first repeat's seed (default 0)",
      [](Document& document, const QString& value) { document.study.seed = parseWhole(value, "--seed"); });
  state.addSwitch("--tune", "Search each model's settings on a validation part of the training part",
                  [](Document& document, const QString&) { document.study.tune = true; });
  const auto addTuning = [&](const char* name, const char* valueName, const char* help,
                             const std::function<void(Study&, const QString&)>& edit) {
    return state.add(name, valueName, help, [edit](Document& document, const QString& value) {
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
  state
      .add("--set", "MODEL.SETTING=VALUE", "Fix a setting, as in wmf.iterations=10; may be repeated",
           [](Document& document, const QString& value) { applySetting(document.study, value); })
      ->take_all();
  command
      .add_option("--threads", state.threads,
                  "How many threads to use (default all); the results do not depend on it")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  addImportFlags(command, state.import);
}

StudyOptions::~StudyOptions() = default;

void StudyOptions::addComparisonOptions() {
  State& state = *state_;
  state.add("--models", "NAME,…",
            qPrintable(QString("Any of %1 (default: those of %2 that serve the task)")
                           .arg(allModelNames().join(", "), defaultModelNames().join(", "))),
            [](Document& document, const QString& value) {
              document.study.models = value.split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts);
              if (document.study.models.isEmpty()) throw Error("--models: at least one model is needed.");
            });
  state.add("--rates", "PERCENT,…", "Training rates (default 60,70,80,90)",
            [](Document& document, const QString& value) {
              document.study.rates = parseWholeNumbers(value, "--rates");
              document.study.chartRate = nearestListed(document.study.rates, document.study.chartRate);
            });
  state.add("--k", "K,…", "List lengths (default 10,20,30,50)", [](Document& document, const QString& value) {
    document.study.ks = parseWholeNumbers(value, "--k");
  });
  state.add("--repeats", "N", "How many seeds to average over (default 3)",
            [](Document& document, const QString& value) {
              document.study.repeats = parseWhole(value, "--repeats");
            });
  state.add("--split", "KIND", "random (default), leave-last, time or given",
            [](Document& document, const QString& value) {
              document.study.split = parseName<SplitKind>(value, "split");
            });
  state.command.add_option("--test", state.testPath, "A test file; implies --split given")->type_name("FILE");
  state.add("--cold-items", "RULE",
            "For items without training data: missed (default), or scored as by asnmf 1.0",
            [](Document& document, const QString& value) {
              document.study.coldItems = parseName<ColdItems>(value, "rule for cold items");
            });
  state.add("--chart-rate", "PERCENT", "The rate of the K chart (default: the listed rate nearest 80)",
            [](Document& document, const QString& value) {
              document.study.chartRate = parseWhole(value, "--chart-rate");
            });
  state.add("--chart-rank", "R", "The rank of the charts (default: the listed rank nearest 64)",
            [](Document& document, const QString& value) {
              document.study.chartRank = parseWhole(value, "--chart-rank");
            });
}

void StudyOptions::addOutsideOptions() {
  state_
      ->add("--outside", "NAME=FILE",
            "Draw your own model's user,item,score rows as one more bar. FILE may hold {rate} and {seed}, or "
            "be a folder",
            [this](Document& document, const QString& value) {
              state_->addOutside(document.study, value, false);
            })
      ->take_all();
  state_
      ->add("--outside-top", "NAME=FILE", "The same for a file that lists the top of each user's ranking",
            [this](Document& document, const QString& value) {
              state_->addOutside(document.study, value, true);
            })
      ->take_all();
}

void StudyOptions::addExactIdsOption() {
  state_->command.add_flag("--exact-ids")
      ->description(
          "Write ids such as +44 or =x to CSV as they are, for a program. A spreadsheet may run them");
}

CsvText StudyOptions::csvText() const {
  return state_->isGiven("--exact-ids") ? CsvText::Exact : CsvText::Guarded;
}

void StudyOptions::addFigureOptions() {
  const auto add = [this](const char* name, const char* valueName, const char* help,
                          const std::function<void(View&, const QString&)>& edit) {
    state_
        ->add(name, valueName, help,
              [edit](Document& document, const QString& value) { edit(document.view, value); })
        ->group("Figures");
  };
  const auto addReal = [&](const char* name, const char* valueName, const char* help, auto field) {
    add(name, valueName, help,
        [=](View& view, const QString& value) { field(view) = parseReal(value, name); });
  };
  add("--protocol", "sampled|full", "The protocol that is drawn (default sampled); all are computed",
      [](View& view, const QString& value) {
        const auto protocol = parseName<Protocol>(value, "protocol");
        if (protocol == Protocol::Ratings) throw Error("--protocol is for ranking. Use --task ratings.");
        view.protocol = protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full;
      });
  add("--metric", "NAME", "The bars against rate: hr (default), ndcg, recall, rmse or mae",
      [](View& view, const QString& value) { view.metric = parseName<Metric>(value, "metric"); });
  add("--chart-k", "K", "The K of the bars against rate (default 10)",
      [](View& view, const QString& value) { view.k = parseWhole(value, "--chart-k"); });
  add("--line", "NAME",
      "bound-fixed (default), bound-updated, beta-fixed, beta-updated, churn, seed-churn or none",
      [](View& view, const QString& value) { view.line = parseName<LineKind>(value, "line"); });
  addReal(
      "--norm-x", "R", "Draw the line for this what-if R",
      [](View & view) -> auto& { return view.whatIf.normX; });
  addReal(
      "--norm-u", "U", "Draw the line for this what-if ‖U‖",
      [](View & view) -> auto& { return view.whatIf.normU; });
  addReal(
      "--delta", "D", "The chance that a bound fails (default 0.05)",
      [](View & view) -> auto& { return view.whatIf.delta; });
  addReal(
      "--width", "MM", "Figure width in millimetres (default 160)",
      [](View & view) -> auto& { return view.style.widthMm; });
  addReal(
      "--height", "MM", "Figure height in millimetres (default 90)",
      [](View & view) -> auto& { return view.style.heightMm; });
  addReal(
      "--font-size", "POINTS", "Text size (default 8)",
      [](View & view) -> auto& { return view.style.fontPoints; });
  add("--dpi", "N", "PNG resolution (default 300)",
      [](View& view, const QString& value) { view.style.dpi = parseWhole(value, "--dpi"); });
  state_->addSwitch("--hatch", "Hatch the bars, for greyscale print",
                    [](Document& document, const QString&) { document.view.style.hatched = true; });
  state_->edits.back().first->group("Figures");
}

StudyOptions::Loaded StudyOptions::load(const Progress& progress, const std::function<void(Study&)>& adjust) {
  State& state = *state_;
  if (state.threads > 0)
    state.threadLimit.emplace(tbb::global_control::max_allowed_parallelism, state.threads);
  Loaded loaded{state.startingDocument(), {}};
  Document& document = loaded.document;
  loaded.fromStudyFile = !document.results.empty();
  for (const auto& [option, edit] : state.edits) {
    for (const std::string& value : option->results()) edit(document, QString::fromStdString(value));
  }
  if (adjust) adjust(document.study);
  document.validate();
  state.requireConsistent(document);

  document.results.resize(document.study.data.size());
  for (OutsideScores& scores : document.study.outside)
    scores.fileHash = hashOfFile(scores.path, scores.fileHash);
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
  return loaded;
}

}  // namespace asnmf
