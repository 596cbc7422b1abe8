#include "app/study_options.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <tbb/global_control.h>

#include <algorithm>
#include <set>

#include "app/console.h"
#include "app/import_flags.h"
#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/study/study_report.h"
#include "core/running/score_files.h"
#include "core/study/parse_options.h"
#include "core/study_file/study_file.h"
#include "ui/charts/font_families.h"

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

// Its name, given that or its label.
QString requireShown(const Document& document, const QString& name) {
  const QStringList models = document.shownModels();
  if (models.contains(name)) return name;
  for (const QString& model : models) {
    if (modelLabel(model) == name) return model;
  }
  throw Error(QString("The study has no model \"%1\". It has %2.").arg(name, joinWithAnd(models)));
}

QStringList parseModelList(const Document& document, const QString& list) {
  QStringList models;
  for (const QString& name : list.split(',', Qt::SkipEmptyParts))
    models << requireShown(document, name.trimmed());
  return models;
}

// The analyses show the chosen metric too, and one that only full ranking has implies that protocol.
void followMetric(Document& document, bool protocolIsGiven) {
  View& view = document.view;
  const MetricInfo& metric = infoOf(view.metric);
  if (!protocolIsGiven && metric.protocols.front() == Protocol::Full) view.protocol = Protocol::Full;
  view.analysed = metric.hasK() ? Measure{Protocol::Full, view.metric, shownK(document)}
                                : Measure{Protocol::Ratings, view.metric, 0};
}

}  // namespace

struct StudyOptions::State {
  // When an option is applied.
  enum class Stage { Study, WithModels, WithData };

  CLI::App& command;
  std::vector<std::string> paths = {};
  std::string testPath = {};
  std::string validationPath = {};
  std::vector<std::string> datasetNames = {};
  ImportOptions import = {};
  int threads = 0;
  QStringList outsideNames = {};  // Those that the options have named so far.

  std::optional<tbb::global_control> threadLimit = {};
  // Applied in the order of their declaration, whatever the order on the command line.
  std::vector<std::pair<CLI::Option*, Edit>> edits = {};
  std::map<CLI::Option*, Stage> stages = {};

  CLI::Option* add(const char* name, const char* valueName, const char* help, Edit edit) {
    CLI::Option* option = command.add_option(name)->description(help)->type_name(valueName)->expected(1);
    edits.emplace_back(option, std::move(edit));
    return option;
  }

  CLI::Option* addSwitch(const char* name, const char* help, Edit edit) {
    return edits.emplace_back(command.add_flag(name)->description(help), std::move(edit)).first;
  }

  bool isGiven(const char* name) const {
    const CLI::Option* option = command.get_option_no_throw(name);
    return option != nullptr && option->count() > 0;
  }

  void apply(Stage stage, Document& document) {
    for (const auto& [option, edit] : edits) {
      if (stages[option] != stage) continue;
      for (const std::string& value : option->results()) edit(document, QString::fromStdString(value));
    }
  }

  void addOutside(Document& document, const QString& assignment, bool topLists) {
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

  void nameDatasets(Study& study) const {
    if (datasetNames.size() > study.data.size())
      throw Error("--name was given more often than there are datasets.");
    for (std::size_t index = 0; index < datasetNames.size(); ++index)
      study.data[index].name = QString::fromStdString(datasetNames[index]);
  }

  Document startingDocument() const {
    const bool namesStudy = std::ranges::any_of(
        paths, [](const std::string& path) { return isStudyPath(QString::fromStdString(path)); });
    if (namesStudy) {
      if (paths.size() > 1) throw Error("Name either one study or data files, not both.");
      if (!testPath.empty() || !validationPath.empty() || import != ImportOptions())
        throw Error(
            "A study says how its data are read, so --test, --valid and import options do not apply.");
      return openStudy(QString::fromStdString(paths.front()));
    }
    if ((!testPath.empty() || !validationPath.empty()) && paths.size() > 1)
      throw Error(QString("%1 belongs to one dataset, and several were named.")
                      .arg(testPath.empty() ? "--valid" : "--test"));
    Document document;
    for (const std::string& path : paths) {
      document.study.data.push_back(
          absoluteSource({QString::fromStdString(path), QString::fromStdString(testPath), import,
                          QString::fromStdString(validationPath)}));
    }
    if (!testPath.empty() || !validationPath.empty()) document.study.split = SplitKind::Given;
    return document;
  }

  void requireConsistent(const Document& document) const {
    const Study& study = document.study;
    if ((!testPath.empty() || !validationPath.empty()) && study.split != SplitKind::Given)
      throw Error(QString("%1 implies --split given, and another split was named.")
                      .arg(testPath.empty() ? "--valid" : "--test"));
    if (isGiven("--validation") && !study.sizesValidation())
      throw Error(
          study.split == SplitKind::Given
              ? "Give either --validation or --valid."
              : "Leave-last validates on each user's latest training pair, so --validation does not apply.");
    for (const Variant& variant : study.variants) {
      if (isGiven("--variant")) modelNamed(variant.model).requireServes(study.task);
    }
    if (isGiven("--models")) {
      for (const QString& model : study.models) modelNamed(model).requireServes(study.task);
    }
    if (isGiven("--rates") && !usesRate(study.split))
      printNote(QString("The %1 split has no rate, so --rates does not apply.").arg(nameOf(study.split)));
    if (isGiven("--scale") && study.task != Task::Ratings)
      printNote("The ranking task has no ratings, so --scale does not apply.");
    for (const auto& [model, chosen] : study.settings) {
      if (isGiven("--set") && !study.builtInModels().contains(model))
        printNote(QString("%1 is not among the models, so its settings do not apply.").arg(model));
    }
    if (isGiven("--tune-range") && study.tuning.ranges.contains(kRankRange) && !study.choosesRank())
      throw Error("A range of ranks needs --rank auto.");
    if (isGiven("--protocols") && study.task != Task::Ranking) throw Error("--protocols is for ranking.");
    if (isGiven("--protocol") && shownProtocol(document) != document.view.protocol)
      throw Error("--protocol must be one of the values of --protocols.");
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
  const auto addForModels = [&](const char* name, const char* valueName, const char* help,
                                void (*edit)(Study&, const QString&)) {
    state.stages[state
                     .add(name, valueName, help,
                          [edit](Document& document, const QString& value) { edit(document.study, value); })
                     ->take_all()] = State::Stage::WithModels;
  };
  addForModels("--set", "MODEL.SETTING=VALUE", "Fix a setting, as in wmf.iterations=10; may be repeated",
               applySetting);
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
  state
      .add("--variant", "NAME=MODEL",
           "A second copy of a model, set by --set NAME.SETTING=VALUE; may be repeated",
           [](Document& document, const QString& value) { addVariant(document.study, value); })
      ->take_all();
  state.stages[state
                   .add("--sweep", "MODEL.SETTING=V1,V2,…",
                        "Also run a model at each of these values; rank=V1,V2,… sweeps every model's rank; "
                        "may be repeated",
                        [](Document& document, const QString& value) { applySweep(document.study, value); })
                   ->take_all()] = State::Stage::WithModels;
  state.add("--validation", "PERCENT",
            "The validation part, as a share of all the data; it is cut from the training part (default: a "
            "tenth of that)",
            [](Document& document, const QString& value) {
              document.study.validationPercent = parseWhole(value, "--validation");
            });
  state.command.add_option("--valid", state.validationPath, "A validation file, beside --test")
      ->type_name("FILE");
  state.command.add_option("--name", state.datasetNames, "What to call the dataset; repeat it for several")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  state.add("--rates", "PERCENT,…", "Training rates (default 60,70,80,90)",
            [](Document& document, const QString& value) {
              document.study.rates = parseWholeNumbers(value, "--rates");
              document.study.chartRate = nearestListed(document.study.rates, document.study.chartRate);
            });
  state.add("--k", "K,…", "List lengths (default 10,20,30,50)", [](Document& document, const QString& value) {
    document.study.ks = parseWholeNumbers(value, "--k");
  });
  state.add("--protocols", "sampled,full",
            "Which protocols are computed (default both). Full ranking is the slower on a large catalogue",
            [](Document& document, const QString& value) {
              std::set<Protocol> named;
              for (const QString& name : value.split(','))
                named.insert(parseName<Protocol>(name.trimmed(), "protocol"));
              if (*named.rbegin() > Protocol::Full) throw Error("--protocols: choose from sampled and full.");
              document.study.onlyProtocol = named.size() == 1 ? std::optional(*named.begin()) : std::nullopt;
            });
  state.add("--repeats", "N", "How many seeds to average over (default 3)",
            [](Document& document, const QString& value) {
              document.study.repeats = parseWhole(value, "--repeats");
            });
  state.add("--split", "KIND",
            "random (default), time, user-random, user-time, leave-last, new-users or given",
            [](Document& document, const QString& value) {
              document.study.split = parseName<SplitKind>(value, "split");
            });
  state.command.add_option("--test", state.testPath, "A test file; implies --split given")->type_name("FILE");
  state.add("--cold-items", "RULE",
            "For items without training data: missed (default), or scored as by asnmf 1.0",
            [](Document& document, const QString& value) {
              document.study.coldItems = parseName<ColdItems>(value, "rule for cold items");
            });
  state.add("--scale", "LOW,HIGH",
            "The lowest and highest possible rating, which a certificate for ratings needs",
            [](Document& document, const QString& value) {
              document.study.ratingScale = parseRange(value, "--scale");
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
  const auto add = [this](const char* name, const char* help, bool topLists) {
    const Edit edit = [this, topLists](Document& document, const QString& value) {
      state_->addOutside(document, value, topLists);
    };
    state_->stages[state_->add(name, "NAME=FILE", help, edit)->take_all()] = State::Stage::WithData;
  };
  add("--outside",
      "Compare your own model's user,item,score rows. FILE may hold {dataset}, {rate} and {seed}, or be a "
      "folder",
      false);
  add("--outside-top", "The same for a file that lists the top of each user's ranking", true);
}

void StudyOptions::addAnalysisOptions() {
  const auto add = [this](const char* name, const char* valueName, const char* help, const Edit& edit) {
    CLI::Option* option = state_->add(name, valueName, help, edit)->group("Tables and analyses");
    state_->stages[option] = State::Stage::WithData;
    return option;
  };
  const auto addSwitch = [this](const char* name, const char* help, const Edit& edit) {
    state_->addSwitch(name, help, edit)->group("Tables and analyses");
  };
  add("--focus", "NAME", "The model that the tables are about (default: your own, if there is one)",
      [](Document& document, const QString& value) { document.view.focus = requireShown(document, value); });
  add("--table-metrics", "METRIC@K,…",
      "The main table's columns (default recall and ndcg at the first two K); without @K, at each K",
      [](Document& document, const QString& value) {
        document.view.table.measures = parseMeasures(document.study, value);
      });
  add("--decimals", "N", "The main table's decimals (default 4)",
      [](Document& document, const QString& value) {
        document.view.table.decimals = parseWhole(value, "--decimals");
      });
  addSwitch("--intervals", "Show 95% intervals in the main table",
            [](Document& document, const QString&) { document.view.table.intervals = true; });
  add("--order", "NAME,…", "The models that come first in tables and figures",
      [](Document& document, const QString& value) {
        document.view.order = parseModelList(document, value);
      });
  add("--leave-out", "NAME,…", "Models that the main table leaves out",
      [](Document& document, const QString& value) {
        document.view.table.leftOut = parseModelList(document, value);
      });
  add("--colour", "NAME=#RRGGBB", "A model's colour; may be repeated",
      [](Document& document, const QString& value) {
        document.view.colours[requireShown(document, value.section('=', 0, -2))] = value.section('=', -1);
      })
      ->take_all();
  add("--analyse", "METRIC@K",
      "What the differences, groups, times and sweeps show (default: --metric, or ndcg, under full ranking)",
      [](Document& document, const QString& value) {
        document.view.analysed = parseMeasures(document.study, value).front();
      });
  addSwitch("--time-fits", "Fit each model once more, alone, to draw accuracy against training time",
            [](Document& document, const QString&) {
              document.study.timesFits = true;
              for (DatasetResults& results : document.results) results.fitTimes.clear();
            });
  addSwitch("--per-user", "Also write every user's scores to per-user.csv",
            [](Document& document, const QString&) { document.view.perUserFile = true; });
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
  add("--protocol", "sampled|full", "The protocol that is drawn (default sampled)",
      [](View& view, const QString& value) {
        const auto protocol = parseName<Protocol>(value, "protocol");
        if (protocol == Protocol::Ratings) throw Error("--protocol is for ranking. Use --task ratings.");
        view.protocol = protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full;
      });
  state_
      ->add("--metric", "NAME",
            "What the charts show: hr, ndcg, recall, precision, map, mrr, coverage, gini, popularity, rmse "
            "or mae (default: hr against rate and ndcg against K)",
            [](Document& document, const QString& value) {
              document.view.metric = document.view.kMetric = parseName<Metric>(value, "metric");
            })
      ->group("Figures");
  add("--chart-k", "K", "The K of the bars against rate (default 10)",
      [](View& view, const QString& value) { view.k = parseWhole(value, "--chart-k"); });
  add("--line", "NAME",
      "bound-and-certificate (default), certificate, bound-fixed, bound-updated, beta-fixed, beta-updated, "
      "churn, seed-churn or none",
      [](View& view, const QString& value) { view.line = parseName<LineKind>(value, "line"); });
  addReal(
      "--norm-x", "R", "Draw the line for this what-if R",
      [](View & view) -> auto& { return view.whatIf.normX; });
  addReal(
      "--norm-u", "U", "Draw the line for this what-if ‖U‖",
      [](View & view) -> auto& { return view.whatIf.normU; });
  addReal(
      "--delta", "D", "The chance that a bound or certificate fails (default 0.05)",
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
  const auto addTitle = [&](const char* name, const char* help, FigureText text) {
    CLI::Option* option =
        state_->add(name, "FIGURE=TEXT", help, [=](Document& document, const QString& value) {
          retitle(document, text, value.section('=', 0, 0), value.section('=', 1));
        });
    state_->stages[option->take_all()->group("Figures")] = State::Stage::WithData;
  };
  addTitle("--title", "A figure's title, as in differences=Gains; may be repeated", FigureText::Title);
  addTitle("--x-title", "The title of its x axis", FigureText::XAxis);
  addTitle("--y-title", "The title of its y axis", FigureText::YAxis);
  add("--font", "FAMILY", "The figures' font",
      [](View& view, const QString& value) { view.style.fontFamily = value; });
  const auto addSwitch = [this](const char* name, const char* help, bool ExportStyle::*field, bool value) {
    state_
        ->addSwitch(name, help,
                    [=](Document& document, const QString&) { document.view.style.*field = value; })
        ->group("Figures");
  };
  addSwitch("--hatch", "Hatch the bars, for greyscale print", &ExportStyle::hatched, true);
  addSwitch("--value-labels", "Write each bar's value", &ExportStyle::valueLabels, true);
  addSwitch("--no-headings", "Leave the title out of the figures, for a paper whose captions replace it",
            &ExportStyle::headings, false);
}

StudyOptions::Loaded StudyOptions::load(const Progress& progress, const std::function<void(Study&)>& adjust) {
  State& state = *state_;
  if (state.threads > 0)
    state.threadLimit.emplace(tbb::global_control::max_allowed_parallelism, state.threads);
  Loaded loaded{state.startingDocument(), {}};
  Document& document = loaded.document;
  loaded.fromStudyFile = !document.results.empty();
  state.apply(State::Stage::Study, document);
  // A variant runs whether or not it is listed.
  Study& study = document.study;
  study.models.removeIf(
      [&](const QString& name) { return findModel(name) == nullptr && study.modelOf(name) != nullptr; });
  state.apply(State::Stage::WithModels, document);
  state.nameDatasets(study);
  if (state.isGiven("--metric")) followMetric(document, state.isGiven("--protocol"));
  if (adjust) adjust(document.study);
  document.validate();
  state.requireConsistent(document);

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
  state.apply(State::Stage::WithData, document);
  document.validate();
  document.alignResults();
  if (!state.isGiven("--font") && state.command.get_option_no_throw("--font") != nullptr)
    printNotes({fallBackToUsualFont(document.view.style)});
  return loaded;
}

}  // namespace asnmf
