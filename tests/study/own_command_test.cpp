#include <QDir>
#include <QJsonDocument>

#include <tbb/global_control.h>

#include <thread>

#include "core/base/parallel.h"
#include "core/command/child_process.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"
#include "core/report/study/study_report.h"
#include "core/running/runner.h"
#include "core/stability/churn.h"
#include "core/study/parse_options.h"
#include "core/study_file/study_file.h"
#include "tests/support/reading.h"
#include "tests/support/studies.h"

namespace asnmf {

class OwnCommandTest : public QObject {
  Q_OBJECT

  static constexpr Measure kNdcg{Protocol::Full, Metric::Ndcg, 10};
  static constexpr Measure kSampled{Protocol::Sampled, Metric::HitRate, 10};
  // Both rank as Popular does.
  static constexpr const char* kFactors =
      "write('U.csv', [[1]] * job['users']); write('V.csv', [[c] for c in counts])";
  static constexpr const char* kLists = "write('top.csv', top)";

  std::unique_ptr<test::Folder> folder_;

  QString path(const QString& name) const { return folder_->filePath(name); }

  void writeScript(const QByteArray& body) const {
    test::writeFile(path("my model.py"),
                    "import csv, json, os, sys\n"
                    "job = json.load(open(sys.argv[-1] + '/job.json'))\n"
                    "print(json.dumps(job), file=open('jobs.log', 'a'))\n"
                    "os.chdir(sys.argv[-1])\n"
                    "rows = list(csv.DictReader(open('train.csv')))\n"
                    "counts, seen = [0] * job['items'], [set() for _ in range(job['users'])]\n"
                    "for row in rows:\n"
                    "    counts[int(row['item'])] += 1\n"
                    "    seen[int(row['user'])].add(int(row['item']))\n"
                    "order = sorted(range(job['items']), key=lambda item: -counts[item])\n"
                    "top = [[u, i, counts[i]] for u in range(job['users']) for i in [i for i in order if i "
                    "not in seen[u]][:job['top']]]\n"
                    "def write(name, table):\n"
                    "    open(name, 'w').write(''.join(','.join(map(str, row)) + '\\n' for row in table))\n"
                    "print('last words')\n" +
                        body + '\n');
  }

  Document documentWith(const QByteArray& body) const {
    writeScript(body);
    Document document = test::smallDocument();
    Study& study = document.study;
    study.models = QStringList{"popular"};
    study.rates = {80};
    study.repeats = 1;
    study.setCommand(Command::parse("Mine", "python3 'my model.py' --log jobs.log", folder_->path()));
    study.commands.front().allow();
    return document;
  }

  static const Scores& scoresOf(const Document& document, const QString& model) {
    return document.results[0].cells.at(document.study.shownCell(model)).result->scores;
  }

  QList<QJsonObject> jobs() const {
    QList<QJsonObject> all;
    for (const QByteArray& line : folder_->read("jobs.log").trimmed().split('\n'))
      all << QJsonDocument::fromJson(line).object();
    return all;
  }

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<test::Folder>();
    createFolder(path("tmp"));
    qputenv("TMPDIR", path("tmp").toLocal8Bit());
  }

  void cleanup() {
    qunsetenv("TMPDIR");
    QCOMPARE(QDir(path("tmp")).entryList({"asnmf-job-*"}), QStringList());
  }

  void aLineIsSplitAsAShellWould() {
    const Command command = Command::parse("Mine", "GPU=0 run 'a b' \"c's\" d\\ e --x='$y;'", ".");
    QCOMPARE(command.words, (QStringList{"env", "GPU=0", "run", "a b", "c's", "d e", "--x=$y;"}));
    QCOMPARE(Command::parse("Mine", command.line(), ".").words, command.words);
    for (const char* line : {"a | b", "a > b", "a $(b)", "a 'b", " "})
      QVERIFY2(!test::errorOf([&] { Command::parse("Mine", line, "."); }).isEmpty(), line);
    QCOMPARE(quotedWord("a\nb"), "'a\\u000ab'");
  }

  void factorsScoreLikeABuiltInModel() {
    // Items without training data stay last, although every score is negative.
    Document document = documentWith(QByteArray(kFactors).replace("[c]", "[c - 1000]"));
    document.study.timesFits = true;
    document = test::completed(document);
    const Scores ofPopular = scoresOf(document, "popular");
    for (const auto& [measure, score] : ofPopular)
      QCOMPARE(scoresOf(document, "Mine").at(measure).value, score.value);
    QCOMPARE(document.focus(), "Mine");
    QVERIFY(document.results[0].fitTimeOf(document.study, "Mine")->seconds > 0);
    QCOMPARE(jobs().front().keys(),
             (QStringList{"items", "rank", "seed", "settings", "threads", "top", "users"}));
    QCOMPARE(jobs().front()["rank"], 4);
  }

  void listsScoreAlikeInFullRankingAndChurn() {
    Document document = test::completed(documentWith(kLists));
    const Study& study = document.study;
    DatasetResults& results = document.results[0];
    QCOMPARE(scoresOf(document, "Mine").at(kNdcg).value, scoresOf(document, "popular").at(kNdcg).value);
    QVERIFY(!scoresOf(document, "Mine").contains(kSampled));
    QCOMPARE(RankedColumn(document, 0, {.label = {}, .group = document.shownGroup(), .measure = kSampled},
                          {"popular", "Mine"})
                 .bestBeside("Mine"),
             "popular");
    Trainer trainer(0);
    measureChurn(study, 0, *test::smallDataset(), study.cells(0), results, trainer, {});
    const auto churnOf = [&](const char* model) {
      return results.churn(study, 0, study.shownCell(model))->at(Refit::Reduced, 10)->mean;
    };
    QCOMPARE(churnOf("Mine"), churnOf("popular"));
    QVERIFY(jobs().last()["seed"].toInt(-1) > 0);
  }

  void ratingsAreInTheFilesUnits() {
    QByteArray text = "user,item,rating\n";
    for (int pair = 0; pair < 400; ++pair)
      text += QString("%1,%2,%3\n").arg(pair / 20).arg(pair % 20).arg(pair % 20 - 12.5).toUtf8();
    const DatasetPtr data = test::loadBytes(text, {});
    Document document = documentWith(
        "value = {int(r['item']): r['value'] for r in rows}\n"
        "write('U.csv', [[1]] * job['users']); write('V.csv', [[value[i]] for i in range(job['items'])])");
    document.study.changeTask(Task::Ratings);
    Trainer trainer(0);
    document.results = {runStudy(document.study, 0, *data, {}, trainer, {})};
    QCOMPARE_LT(scoresOf(document, "Mine").at({Protocol::Ratings, Metric::Rmse, 0}).value, 1e-5);
  }

  void settingsKeepTheirTypes() {
    Document document = documentWith(kFactors);
    for (const char* setting : {"Mine.layers=3", "Mine.rate=1e-3", "Mine.loss=soft max", "Mine.bias=no"})
      applySetting(document.study, setting);
    test::completed(test::reopened(test::completed(document)));
    QCOMPARE(jobs().size(), 1);
    QVERIFY(folder_->read("jobs.log")
                .contains("{\"bias\": false, \"layers\": 3, \"loss\": \"soft max\", \"rate\": 0.001}"));
    QVERIFY(test::errorOf([&] {
              applySetting(document.study, "Mine.fallback=popular");
            }).contains("uses itself"));
  }

  void tuningKeepsToTheRangesAndTheBudget() {
    Document document =
        documentWith(QByteArray(kFactors).replace("[c]", "[c if job['settings']['depth'] > 50 else -c]"));
    Study& study = document.study;
    applyRange(study, "Mine.depth=1,100");
    study.tune = true;
    study.tuning.budget = 6;
    study.validationPercent = 10;
    document = test::completed(document);
    QCOMPARE(jobs().size(), 7);
    for (const QJsonObject& job : jobs()) {
      const int depth = job["settings"]["depth"].toInt();
      QVERIFY(depth >= 1 && depth <= 100);
    }
    QCOMPARE(scoresOf(document, "Mine").at(kNdcg).value, scoresOf(document, "popular").at(kNdcg).value);
  }

  void theMethodsTellItFromItsNamesake() {
    Document document = documentWith(kFactors);
    Study& study = document.study;
    study.commands.front().name = "LightGCN";
    study.variants.push_back({"Copy", "LightGCN"});
    study.models = QStringList{"lightgcn"};
    study.tune = true;
    study.tuning.budget = 2;
    document = test::completed(document);
    const QStringList paragraphs = methodsParagraphs(document);
    const CellResult& builtIn = *document.results[0].cells.at(document.study.shownCell("lightgcn")).result;
    const QString epochs = QString("chose %1 epoch").arg(builtIn.resolution.settings["iterations"].toInt());
    QCOMPARE(paragraphs.filter("LightGCN (He et al. 2020): ").filter(epochs).size(), 1);
    QCOMPARE(paragraphs.filter("LightGCN (outside): ").filter("was not tuned").size(), 1);
    QCOMPARE(paragraphs.filter("“Copy” is a variant of LightGCN (outside).").size(), 1);
    QCOMPARE(paragraphs.filter("Built-in models' settings that were not given were searched").size(), 1);
    QCOMPARE(modelNotes(document, {"Copy"}), " “Copy” is LightGCN (outside).");
  }

  void theRankIsChosenOnValidationData() {
    Document document = documentWith(QByteArray(kFactors).replace("[c]", "[c if job['rank'] == 4 else -c]"));
    document.study.showRank(kAutoRank);
    document.study.validationPercent = 10;
    applyRange(document.study, "rank=2,8");
    document = test::completed(document);
    QCOMPARE(document.results[0].current(document.study.shownCell("Mine"))->resolution.rank, 4);
  }

  void fitsSideBySideShareTheThreads() {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 2);
    Document document = documentWith(kFactors);
    document.study.repeats = 2;
    document.study.timesFits = true;
    test::completed(document);
    QCOMPARE(jobs().first()["threads"], 1);
    QCOMPARE(jobs().last()["threads"], 2);
  }

  void nonsenseFailsOnlyItsOwnModel_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("cause");
    const auto row = [](const QString& body, const char* cause) { QTest::newRow(cause) << body << cause; };
    const QString factors = QString(kFactors) + '\n';
    row("sys.exit(3)", "status 3");
    row("os.kill(os.getpid(), 9)", "was killed");
    row("print('x' * 30_000_000); print('last words')", "wrote neither");
    row(factors + kLists, "wrote both");
    row(factors + "os.remove('V.csv')", "left no V.csv");
    row(factors + "write('U.csv', [[1]] * 3)", "U.csv has 3 rows");
    row(factors + "write('U.csv', [[1]] * 99999)", "more rows than");
    row(factors + "write('U.csv', [[1], [1, 2]])", "line 2: the row has 2 numbers");
    row(factors + "write('U.csv', [[1, 2]] * job['users'])", "different numbers of columns");
    row(factors + "write('V.csv', [[float('nan')]])", "“nan” is not a number");
    row(factors + "write('V.csv', [[float('inf')]])", "too large");
    row(factors + "write('V.csv', [['1' * 5_000_000]])", "too long");
    row(factors + "write('U.csv', [[u, 1] for u in range(job['users'])])", "numbers its rows");
    row("write('top.csv', top[:-1])", "99 new items where 100 are needed");
    row("write('top.csv', top + top[:1])", "twice");
    row("write('top.csv', top[:1] * 99999)", "more rows than there are items");
    row("write('top.csv', [[0, job['items'], 1]])", "there is no item");
    row("write('top.csv', [[-1, 0, 1]])", "there is no user -1");
    row("write('top.csv', [[0, 1]])", "three columns");
    row("write('top.csv', [['user', 'item', 'rating']] + top)", "user,item,score");
    row("write('top.csv', [[0, min(seen[0]), 1]] + top[1:])", "1 that the user has in train.csv");
  }

  void nonsenseFailsOnlyItsOwnModel() {
    QFETCH(QString, body);
    QFETCH(QString, cause);
    const Document document = test::completed(documentWith(body.toUtf8()));
    const QString message = document.results[0].failureSentences().join('\n');
    QVERIFY2(message.contains(cause) && message.endsWith("last words") && message.size() < 2000,
             qPrintable(message));
    QVERIFY(scoresOf(document, "popular").at(kNdcg).value > 0);
  }

  void whatCannotWorkIsSaid() {
    const auto failureWith = [this](const std::function<void(Study&)>& change) {
      Document document = documentWith(kLists);
      change(document.study);
      return test::completed(document).results[0].failureSentences().join('\n');
    };
    QVERIFY(failureWith([](Study& study) {
              study.split = SplitKind::NewUsers;
            }).contains("cannot score new users"));
    QVERIFY(
        failureWith([](Study& study) { study.changeTask(Task::Ratings); }).contains("predict no ratings"));
    QVERIFY(failureWith([](Study& study) {
              study.onlyProtocol = Protocol::Sampled;
            }).contains("sampled negatives"));
    QVERIFY(failureWith([](Study& study) {
              study.commands.front().words = QStringList{"./absent"};
              study.commands.front().allow();
            }).contains("Cannot start “./absent”"));
  }

  void itsBarsComeBeforeAnySecondRepeat() {
    Study study = documentWith(kFactors).study;
    study.rates = {60, 80};
    study.repeats = 2;
    QStringList order;
    const Progress progress({}, [&](const Progress::State& state) {
      if (state.activity.startsWith("Training"))
        order << state.activity.section(' ', 1, 1) + state.activity.back();
    });
    const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
    Trainer trainer(0);
    runStudy(study, 0, *test::smallDataset(), {}, trainer, progress);
    order.erase(std::unique(order.begin(), order.end()), order.end());
    QCOMPARE(order.join(' '), "Popular1 Mine1 Popular2 Mine2");
  }

  void aHangLeavesAThreadToTheOtherModels() {
    if (threadShare() < 2) QSKIP("It needs two processors.");
    Study study = documentWith("import time; time.sleep(600)").study;
    study.rates = {60, 80};
    study.repeats = 2;
    const tbb::global_control twoThreads(tbb::global_control::max_allowed_parallelism, 2);
    std::stop_source stop;
    const auto stopAfterPopular = [&](const DatasetResults& update) {
      if (update.cells.size() == 4) stop.request_stop();
    };
    Trainer trainer(0);
    QVERIFY_THROWS_EXCEPTION(Stopped, runStudy(study, 0, *test::smallDataset(), {}, trainer,
                                               Progress(stop.get_token()), stopAfterPopular));
  }

  void aStopEndsTheProgramAndItsChildren() {
    // The child ignores a polite request, and holds a lock for as long as it lives.
    Document document = documentWith(QString("import fcntl, signal, time\n"
                                             "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
                                             "lock = open('%1', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n"
                                             "if os.fork() == 0:\n"
                                             "    time.sleep(0.2); open('%2', 'w')\n"
                                             "time.sleep(60)")
                                         .arg(path("lock"), path("started"))
                                         .toUtf8());
    const std::stop_source stop;
    const std::jthread stopper(
        [source = stop, started = path("started")](const std::stop_token& ended) mutable {
          while (!QFile::exists(started) && !ended.stop_requested())
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
          source.request_stop();
        });
    Trainer trainer(0);
    DatasetResults last;
    QVERIFY_THROWS_EXCEPTION(
        Stopped, runStudy(document.study, 0, *test::smallDataset(), {}, trainer, Progress(stop.get_token()),
                          [&](const DatasetResults& update) { last = update; }));
    QVERIFY(last.current(document.study.shownCell("popular")) != nullptr);
    QCOMPARE(stoppedProgram(), "Mine was still running.\nIts last output:\nlast words");
    QCOMPARE(QProcess::execute("flock", {"--timeout", "5", path("lock"), "true"}), 0);
  }

  void onlyAChangedProgramOutdatesItsResults() {
    Document document = test::completed(documentWith(kFactors));
    const auto missing = [&] {
      document.study.commands.front().rehash();
      document.alignResults();
      return document.results[0].countMissing(document.study, 0);
    };
    document.study.renameVariant("Mine", "Ours");
    document.study.tune = true;
    QCOMPARE(missing(), 0);
    writeScript(kLists);
    QCOMPARE(missing(), 1);
    writeScript(kFactors);
    QCOMPARE(missing(), 0);
    document.study.commands.front().words << "--fast";
    QCOMPARE(missing(), 1);
  }

  void aScriptThatChangesDuringARunIsRefused() {
    const Document document = documentWith(kFactors);
    writeScript(kLists);
    QVERIFY(test::completed(document).results[0].failureSentences().front().contains("changed while"));
  }
};

ASNMF_REGISTER_TEST(OwnCommandTest)

}  // namespace asnmf

#include "own_command_test.moc"
