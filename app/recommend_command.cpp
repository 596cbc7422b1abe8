#include <QDir>

#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_arguments.h"
#include "core/base/files.h"
#include "core/explore/list_files.h"
#include "core/explore/list_tables.h"
#include "core/figures/table_formats.h"
#include "core/models/factor_model.h"
#include "core/report/common/compare_text.h"
#include "core/report/data/dataset_summary.h"

namespace asnmf {
namespace {

// An option that describes a new user or item.
struct NewcomerOption {
  const char* name;
  const char* valueName;
  const char* help;
  IdKind newcomer;
  bool rated;
};

constexpr NewcomerOption kNewcomerOptions[]{
    {"--liked", "ITEM,…", "Recommend to a new user who liked these items", IdKind::User, false},
    {"--rated", "ITEM=VALUE,…", "The same from ratings; implies --task ratings", IdKind::User, true},
    {"--item-liked-by", "USER,…",
     "List the likeliest users for a new item that these users liked, with its loss L(x)", IdKind::Item,
     false},
    {"--item-rated-by", "USER=VALUE,…", "The same from ratings; implies --task ratings", IdKind::Item, true}};

QByteArray alignedText(const Table& table) {
  QStringList lines(std::ssize(table.rows) + 1);
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    QStringList cells{table.columns[column]};
    for (const auto& row : table.rows) cells.append(row[column].text.simplified());
    const qsizetype width = std::ranges::max(cells, {}, &QString::size).size();
    const bool numeric = isNumericColumn(table, column);
    for (qsizetype line = 0; line < lines.size(); ++line) {
      lines[line] += numeric ? cells[line].rightJustified(width) : cells[line].leftJustified(width);
      lines[line] += "  ";
    }
  }
  QByteArray text;
  for (QString& line : lines) {
    while (line.endsWith(' ')) line.chop(1);
    text += line.toUtf8() + '\n';
  }
  return text;
}

class RecommendCommand {
 public:
  explicit RecommendCommand(CLI::App& command) : arguments_(command) {
    arguments_.add(
        "--split", "KIND",
        "How validation data are cut, as for run (default: a study's own split, or random; but on data with "
        "times, time in place of random for --model best, --seen allowed and the models that use time)",
        arguments_.document.study.split);
    arguments_.addExactIdsOption();
    command.option_defaults()->group("Whose list");
    questions_.push_back(arguments_.addText("--user", "ID", "Recommend to this user"));
    for (const NewcomerOption& option : kNewcomerOptions)
      questions_.push_back(arguments_.addText(option.name, option.valueName, option.help)->take_all());
    questions_.push_back(command.add_flag("--all")->description("Write every user's list, as CSV"));
    questions_.push_back(
        arguments_.addText("--similar-to", "ITEM", "List the items that are most like this one"));
    questions_.push_back(
        command.add_flag("--all-similar")->description("Write every item's similar items, as CSV"));

    command.option_defaults()->group("Output");
    const auto positive = CLI::Range(1, std::numeric_limits<int>::max()).description("");
    arguments_.addText(
        "--model", "NAME",
        QString(
            "One of %1, a command's name, or best to choose the model and its settings on validation data "
            "(default %2, or the --command, or a study's first model)")
            .arg(allModelNames().join(", "), kDefaultRecommender));
    arguments_.add("--top", "K", "The length of a list (default 10)", list_.length)->check(positive);
    command
        .add_option("--min-count", list_.minimumCount,
                    "List only items with this many users (default 1; for ratings, enough to leave out the "
                    "rarest items, which hold 1% of them)")
        ->check(positive)
        ->type_name("N");
    arguments_
        .addText("--exclude", "ITEM,…", "Never list these items, such as postage, nor give them as reasons")
        ->take_all();
    command.add_flag("--json", json_, "Write JSON");
    arguments_.addText("--out", "FILE", "Write to this file, as CSV unless --json is given");
    arguments_.addText("--factors", "DIR", "Write the factors to U.csv and V.csv in this folder");
    command.footer(
        "The options that take a list may be repeated. An id that holds a comma goes in an option of its "
        "own.");
  }

  void run() {
    requireOneQuestion();
    const Progress progress = consoleProgress();
    const std::optional<Task> task = isRated() ? std::optional(Task::Ratings) : std::nullopt;
    arguments_.load(progress, {task, [this](Study& study) { adjust(study); }, false});
    Study study = arguments_.document.study;
    const QString model = isGiven("--model")     ? arguments_.text("--model")
                          : isGiven("--command") ? study.commands.back().name
                                                 : defaultRecommender(study, needsFactors());
    if (model != kBestModel) requireAbleToAnswer(study.requireModel(model));
    if (!arguments_.fromStudyFile && study.data.size() > 1)
      throw Error("recommend takes one dataset. Separate the ids in a list with commas, not spaces.");
    const DatasetPtr dataset = arguments_.datasets[arguments_.document.view.dataset];
    if (!dataset)
      throw Error(
          QString("The study's data, %1, is gone.").arg(study.data[arguments_.document.view.dataset].path));
    if (!isGiven("--split")) study.split = validationForLists(*dataset, study, model);
    requireRecommender(*dataset, study, model);
    readIds(*dataset, study.task);
    prepareFiles();

    // The output is opened first, so that a path that cannot be written costs no training.
    const auto trainAndWrite = [&](QIODevice& out) {
      Trainer trainer(0);
      const Recommender recommender = trainRecommender(
          trainer, dataset, study,
          model == kBestModel && (needsFactors() || wantsSimilar()) ? kBestFactorModel : model,
          TrainedOn::AllData, progress);
      printNote(recommender.provenance());
      printNotes({seenNote(recommender)});
      if (const QString note = preprocessingWithCounts(DatasetFacts::of(*dataset)); !note.isEmpty())
        printNote(note.trimmed());
      // A blend has said its weights.
      if ((model == kBestModel || study.tune) && recommender.request().model != kBlendModel)
        printNote(QString("Its settings: %1.").arg(describeSettings(recommender.fitted().settings())));
      if (isGiven("--factors")) saveFactors(recommender, progress);
      printNotes(answer(out, recommender, progress));
    };
    if (!isGiven("--out")) return writeToStandardOutput(trainAndWrite);
    printNotes({writeKeepingOthers(arguments_.text("--out"), trainAndWrite)});
    printNote("Wrote " + arguments_.text("--out"));
  }

 private:
  bool isGiven(const char* name) const { return arguments_.isGiven(name); }

  const NewcomerOption* newcomerOption() const {
    const auto* found = std::ranges::find_if(
        kNewcomerOptions, [this](const NewcomerOption& option) { return isGiven(option.name); });
    return found == std::end(kNewcomerOptions) ? nullptr : found;
  }

  bool isRated() const { return newcomerOption() != nullptr && newcomerOption()->rated; }

  bool wantsSimilar() const { return isGiven("--similar-to") || isGiven("--all-similar"); }

  QString seenNote(const Recommender& recommender) const {
    if (wantsSimilar() || recommender.predictsRatings()) return {};
    if (recommender.request().seen == Seen::Allowed) return {};
    const QString repeats = isGiven("--seen") ? QString() : repeatsSentence(*recommender.dataset);
    return repeats.isEmpty()
               ? repeats
               : repeats + " The lists leave such items out. To include them, use --seen allowed.";
  }

  QString factorsPath(IdKind kind) const {
    return QDir(arguments_.text("--factors")).filePath(kind == IdKind::User ? "U.csv" : "V.csv");
  }

  void requireOneQuestion() const {
    QStringList all;
    QStringList given;
    for (const CLI::Option* question : questions_) {
      all.append(QString::fromStdString(question->get_name()));
      if (question->count() > 0) given.append(all.last());
    }
    if (given.size() > 1)
      throw Error(QString("%1 and %2 ask for different lists. Give one of them.").arg(given[0], given[1]));
    if (given.isEmpty() && (!isGiven("--factors") || isGiven("--out") || json_)) {
      throw Error(QString("Say whose list is wanted, with one of %1.").arg(all.join(", ")));
    }
  }

  bool needsFactors() const {
    return isGiven("--factors") ||
           (newcomerOption() != nullptr && newcomerOption()->newcomer == IdKind::Item);
  }

  void requireAbleToAnswer(const Model& model) const {
    if (isGiven("--factors") && !model.identity().isCommand) factorModelNamed(model.identity().name);
    if (const NewcomerOption* option = newcomerOption()) requireNewcomer(model, option->newcomer);
  }

  void adjust(Study& study) const {
    if (arguments_.text("--model") == kBestModel && !isGiven("--rank")) study.showRank(kAutoRank);
    // A command's lists are as long as the study's need to be.
    if (list_.length > std::ranges::max(study.ks)) study.ks.push_back(std::min(list_.length, 1'000'000));
    if (isGiven("--rank") && study.ranks.size() > 1) throw Error("recommend takes one rank.");
    if (isRated() && !usesValues(study.task))
      throw Error(
          QString("%1 implies --task ratings, and another task was named.").arg(newcomerOption()->name));
  }

  void readIds(const Dataset& dataset, Task task) {
    if (isGiven("--user")) knownUser_ = requireId(dataset, IdKind::User, arguments_.text("--user"));
    if (isGiven("--similar-to"))
      likeItem_ = requireId(dataset, IdKind::Item, arguments_.text("--similar-to"));
    list_.excluded = excludedItems(arguments_.document, dataset);
    if (isGiven("--exclude")) {
      for (const auto& item : parseLiked(dataset, IdKind::Item, arguments_.texts("--exclude")))
        list_.excluded.insert(item.first);
    }
    const NewcomerOption* option = newcomerOption();
    if (option == nullptr) return;
    known_ = (option->rated ? parseRated : parseLiked)(dataset, opposite(option->newcomer),
                                                       arguments_.texts(option->name));
    if (usesValues(task) && !option->rated)
      printNote(QString("A like counts as the top rating, %1.").arg(known_.begin()->second));
  }

  void prepareFiles() const {
    if (isGiven("--out")) requireReplaceable(arguments_.text("--out"));
    if (!isGiven("--factors")) return;
    for (const IdKind kind : {IdKind::User, IdKind::Item}) requireReplaceable(factorsPath(kind));
    createFolder(arguments_.text("--factors"));
  }

  void saveFactors(const Recommender& recommender, const Progress& progress) const {
    // Nested, so that a stop cannot leave one model's U beside another's V.
    const auto writeBoth = [&](QIODevice& users) {
      writeFactors(users, recommender, IdKind::User, progress, arguments_.csvText());
      printNotes({writeKeepingOthers(factorsPath(IdKind::Item), [&](QIODevice& items) {
        writeFactors(items, recommender, IdKind::Item, progress, arguments_.csvText());
      })});
    };
    printNotes({writeKeepingOthers(factorsPath(IdKind::User), writeBoth)});
    printNote(QString("Wrote %1 and %2. %3")
                  .arg(factorsPath(IdKind::User), factorsPath(IdKind::Item), factorFilesNote(recommender)));
  }

  // Returns notes for standard error.
  QStringList answer(QIODevice& out, const Recommender& recommender, const Progress& progress) const {
    const ListFormat format = json_ ? ListFormat::Json : ListFormat::Csv;
    if (isGiven("--all") || isGiven("--all-similar"))
      return writeAllLists(out, recommender, wantsSimilar() ? IdKind::Item : IdKind::User, list_, format,
                           progress, arguments_.csvText());
    if (!knownUser_ && !likeItem_ && known_.empty())
      return {recommender.advice.warning, lowRatingsNote(recommender)};
    const TopList list =
        knownUser_  ? listForUser(recommender, *knownUser_, list_, progress)
        : likeItem_ ? listSimilarTo(recommender, *likeItem_, list_, progress)
                    : listForNewcomer(recommender, newcomerOption()->newcomer, known_, list_, progress);
    if (json_ || isGiven("--out")) {
      writeList(out, recommender, list, format, arguments_.csvText());
      return list.notes + QStringList{lossSentence(list)};
    }
    const Table table = listTable(recommender, list, {});
    out.write(alignedText(table));
    if (!table.stamp.isEmpty()) out.write('\n' + table.stamp.toUtf8() + '\n');
    if (list.loss) out.write(lossSentence(list).toUtf8() + '\n');
    return list.notes;
  }

  StudyArguments arguments_;
  std::vector<CLI::Option*> questions_;
  ListOptions list_;
  bool json_ = false;
  std::optional<Index> knownUser_;
  std::optional<Index> likeItem_;
  KnownValues known_;
};

}  // namespace

void addRecommendCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "recommend", "Train on all the data, and recommend to a user, a new user or everybody");
  command->callback([recommend = std::make_shared<RecommendCommand>(*command)] { recommend->run(); });
}

}  // namespace asnmf
