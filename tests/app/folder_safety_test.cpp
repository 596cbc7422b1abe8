#include <QDirIterator>
#include <QElapsedTimer>

#include "core/base/random.h"
#include "core/running/result_folder.h"
#include "core/running/runner.h"
#include "core/study/fields.h"
#include "core/study_file/study_file.h"
#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

// Nothing that is done to one folder, in any order, loses what asnmf cannot make again.
class FolderSafetyTest : public QObject {
  Q_OBJECT

  const test::Folder root_{};
  const QString data_ = test::writeRatings(root_.filePath("ratings.csv"));
  QDir out_;
  Random random_{0};
  QStringList log_;
  qint64 lastDurationMs_ = 1000;

  // What must outlive every command.
  QMap<QString, QByteArray> ownFiles_;  // In their places.
  QSet<QByteArray> edits_;              // Anywhere in the folder.
  QSet<QString> results_;               // In a study that finds its data, or among the unfinished ones.

  template <class List>
  auto oneOf(const List& list) {
    return list[random_.below(static_cast<int>(list.size()))];
  }

  QStringList commandLine(const QString& line, const QString& out) const {
    QStringList words = line.split(' ', Qt::SkipEmptyParts);
    if (!isStudyPath(words.value(1)))
      words = QStringList{words.takeFirst(), data_, "--rates", "80", "--repeats", "1", "--k", "10"} + words;
    if (!words.contains("--models"))
      words << "--models"
            << "wmf,popular";
    if (!words.contains("--rank"))
      words << "--rank"
            << "2";
    if (words.front() != "splits")
      words << "--dpi"
            << "50";
    return words << "--out" << out;
  }

  QString anyCommand() {
    const QString study = oneOf(
        QStringList{"", "", "--rank 3", "--tune --tune-budget 2", "--models popular", "--seed 1 --per-user"});
    return oneOf(QStringList{"run " + study, "run " + study, "run --width 120", "run --part 1/2 " + study,
                             "run --part 2/2 " + study, "run " + out_.filePath("study.asnmf") + " --rank 4",
                             "stability --measure churn", "stability --measure certificate --models as-nmf",
                             "splits", "splits --min-value 3"});
  }

  QStringList allFiles() const {
    QStringList paths;
    for (QDirIterator file(out_.path(), QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
      paths << file.next();
    paths.sort();
    return paths;
  }

  QSet<QString> presentResults() const {
    QSet<QString> present;
    const auto note = [&](const ResultPtr& result) {
      if (std::holds_alternative<PairTests>(*result)) return;
      const auto [fit, rest] = ResultStore::keyOfResult(*result);
      QString entry = QString("%1 %2").arg(fit).arg(rest);
      if (const auto* cell = std::get_if<CellResult>(result.get())) {
        for (const auto& score : cell->scores) entry += ' ' + QString::number(score.second.value, 'g', 17);
      }
      present << entry;
    };
    // A copy, since reading removes what is damaged, and the next command is to meet that.
    const QTemporaryDir copy;
    for (const QFileInfo& file : QDir(out_.filePath("unfinished")).entryInfoList(QDir::Files))
      QFile::copy(file.filePath(), copy.filePath(file.fileName()));
    ResultFolder(copy.path()).read(note);
    for (const QString& path : allFiles().filter(QRegularExpression("\\.asnmf$"))) {
      const Document study = readStudy(path);
      if (missingFileOf(study.study.data[0]).isEmpty()) std::ranges::for_each(study.store().all(), note);
    }
    return present;
  }

  void runCommand(bool isKilled) {
    const QString line = anyCommand();
    QElapsedTimer clock;
    clock.start();
    const auto process = test::startProgram(commandLine(line, out_.path()));
    if (isKilled && !process->waitForFinished(static_cast<int>(lastDurationMs_ * random_.uniform())))
      process->kill();
    process->waitForFinished(600'000);
    if (!isKilled && line.startsWith("run") && process->exitCode() == 0) lastDurationMs_ = clock.elapsed();
    log_ << (isKilled ? "kill " : "") + line + '\n' + process->readAllStandardError();
  }

  void editFile() {
    const QStringList names =
        out_.entryList({"*.tex", "*.bib", "results.csv", "items.csv", "*.asnmf"}, QDir::Files);
    if (names.isEmpty()) return;
    const QString path = out_.filePath(oneOf(names));
    const QByteArray before = test::readFile(path);
    // Trailing spaces leave a study readable, and their number makes each edit unlike any other.
    const QByteArray after = before + QByteArray(log_.size() + 1, ' ');
    edits_.remove(before);
    edits_ << test::readFile(test::writeFile(path, after));
    if (ownFiles_.contains(path)) ownFiles_[path] = after;
    log_ << "edit " + path;
  }

  void addOwnFile() {
    const QString path = out_.filePath(oneOf(QStringList{"notes.txt", "table-mine.tex", "per-user.csv"}));
    if (QFile::exists(path)) return;
    ownFiles_[path] = test::readFile(test::writeFile(path, "mine " + QByteArray::number(log_.size())));
    log_ << "add " + path;
  }

  // As the window does.
  void addModelToStudy() {
    const QString path = out_.filePath("study.asnmf");
    if (!QFile::exists(path)) return;
    Document document = readStudy(path);
    if (!document.study.models.contains("item-knn")) document.study.models << "item-knn";
    Trainer trainer(0);
    document.results[0] =
        runStudy(document.study, 0, *loadDataset(document.study.data[0]), document.results[0], trainer, {});
    edits_.remove(test::readFile(path));
    saveStudy(document, path);
    edits_ << test::readFile(path);
    log_ << "add a model in the window";
  }

  void damageResult() {
    const QFileInfoList files = QDir(out_.filePath("unfinished")).entryInfoList({"*.cell"});
    if (files.isEmpty()) return;
    const QString path = oneOf(files).filePath();
    QByteArray content = test::readFile(path);
    std::fill(content.begin() + random_.below(static_cast<int>(content.size() / 2)), content.end(), '\0');
    test::writeFile(path, content);
    results_ &= presentResults();
    log_ << "damage " + path;
  }

  QString firstLoss() {
    for (const QString& path : ownFiles_.keys()) {
      if (!QFile::exists(path) || test::readFile(path) != ownFiles_[path]) return path;
    }
    QSet<QByteArray> contents;
    for (const QString& path : allFiles()) contents << test::readFile(path);
    if (!contents.contains(edits_)) return "an edit";
    const QSet<QString> present = presentResults();
    return present.contains(std::exchange(results_, present)) ? QString() : "a result";
  }

 private Q_SLOTS:
  void initTestCase() { QCOMPARE(test::runProgram(commandLine("run", root_.filePath("fresh"))).exitCode, 0); }

  void randomWorkLosesNothing_data() {
    QTest::addColumn<int>("seed");
    for (int seed = 0; seed < std::max(2, qEnvironmentVariableIntValue("ASNMF_FOLDER_SEEDS")); ++seed)
      QTest::addRow("seed %d", seed) << seed;
  }

  void randomWorkLosesNothing() {
    QFETCH(int, seed);
    out_.setPath(root_.filePath(QString::number(seed)));
    random_ = Random(seed);
    log_.clear();
    ownFiles_.clear();
    edits_.clear();
    results_.clear();
    for (int step = 0; step < 24; ++step) {
      const int action = random_.below(12);
      if (action < 7) runCommand(action >= 5);
      if (action == 7 || action == 8) editFile();
      if (action == 9) addOwnFile();
      if (action == 10) addModelToStudy();
      if (action == 11) damageResult();
      const QString lost = firstLoss();
      QVERIFY2(lost.isEmpty(), qPrintable("Lost " + lost + " after:\n" + log_.join('\n').right(3000)));
    }
    // And the folder still works.
    QFile::remove(out_.filePath("results.csv"));
    const test::Outcome last = test::runProgram(commandLine("run", out_.path()));
    QVERIFY2(last.exitCode == 0, qPrintable(last.errors));
    for (const char* name : {"results.csv", "comparisons.csv"})
      QCOMPARE(test::readFile(out_.filePath(name)), root_.read(QString("fresh/") + name));
  }
};

ASNMF_REGISTER_TEST(FolderSafetyTest)

}  // namespace asnmf

#include "folder_safety_test.moc"
