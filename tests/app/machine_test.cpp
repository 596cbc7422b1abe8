#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>

#include <dlfcn.h>

#include "tests/support/command.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class MachineTest : public QObject {
  Q_OBJECT

  const QTemporaryDir folder_;
  const QString data_ = test::writeRatings(folder_.filePath("ratings.csv"));

  // Debian keeps its builds in folders side by side. Elsewhere there is only the one that is loaded.
  static QStringList blasFolders() {
    Dl_info library{};
    dladdr(dlsym(RTLD_DEFAULT, "openblas_get_parallel"), &library);
    const QDir loaded(QFileInfo(QString::fromLocal8Bit(library.dli_fname)).canonicalPath());
    QStringList folders;
    for (const QFileInfo& build : QDir(loaded.filePath("..")).entryInfoList({"openblas-*"}, QDir::Dirs))
      folders << build.canonicalFilePath();
    return folders.isEmpty() ? QStringList{loaded.path()} : folders;
  }

  // Starts `recommend` from a shell, after the commands in `setUp`. The environment asks for many threads.
  void start(QProcess& process, const QString& blas, const QString& setUp, const QStringList& options) const {
    process.start("sh", QStringList{"-c", setUp + "\nexec env \"$@\"", "sh", "LD_LIBRARY_PATH=" + blas,
                                    "OPENBLAS_NUM_THREADS=8", "OMP_NUM_THREADS=8",
                                    QCoreApplication::applicationDirPath() + "/asnmf", "recommend"} +
                            options);
  }

  test::Outcome outcomeOf(const QString& blas, const QString& setUp, const QStringList& options) const {
    QProcess process;
    start(process, blas, setUp, options);
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
  }

 private Q_SLOTS:
  void everyBuildOfOpenBlasGivesTheSameBits_data() {
    QTest::addColumn<QStringList>("options");
    QTest::newRow("products") << QStringList{"sample", "--model", "ease"};
    QTest::newRow("eigenvectors and solves") << QStringList{"sample", "--model", "as-nmf", "--rank", "48"};
  }

  void everyBuildOfOpenBlasGivesTheSameBits() {
    QFETCH(QStringList, options);
    options << "--all"
            << "--top"
            << "3"
            << "--json";
    const QStringList builds = blasFolders();
    const test::Outcome alone = outcomeOf(builds.first(), {}, options + QStringList{"--threads", "1"});
    QVERIFY2(alone.output.contains("score"), qPrintable(alone.errors));
    for (const QString& build : builds)
      QVERIFY2(outcomeOf(build, {}, options).output == alone.output, qPrintable(build));
  }

  void oneProcessorMeansOneThread() {
    for (const QString& build : blasFolders()) {
      QProcess process;
      start(process, build, "export SLURM_CPUS_ON_NODE=1", {data_, "--model", "ease", "--user", "2"});
      QVERIFY(process.waitForStarted());
      const QDir threads(QString("/proc/%1/task").arg(process.processId()));
      int most = 0;
      do {
        // Workers bear the program's name. Apache Arrow's allocator has a thread of another.
        int workers = 0;
        for (const QString& thread : threads.entryList({"[0-9]*"}, QDir::Dirs)) {
          QFile name(threads.filePath(thread + "/comm"));
          workers += name.open(QIODevice::ReadOnly) && name.readAll() == "asnmf\n" ? 1 : 0;
        }
        most = std::max(most, workers);
      } while (!process.waitForFinished(2));
      QCOMPARE(process.exitCode(), 0);
      QCOMPARE(most, 1);
    }
  }

  void aJobsMemoryLimitsTheFits() {
    const test::Outcome outcome =
        outcomeOf(blasFolders().first(), "export SLURM_MEM_PER_NODE=1", {"sample", "--user", "1"});
    QCOMPARE(outcome.exitCode, 1);
    QVERIFY2(outcome.errors.contains("memory"), qPrintable(outcome.errors));
  }

  void withFewAddressesItRunsOrRefuses() {
    if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) QSKIP("AddressSanitizer takes terabytes of addresses");
    for (const QString& build : blasFolders()) {
      const QStringList options{data_, "--rank", "4", "--user", "2"};
      const QString expected = outcomeOf(build, {}, options).output;
      int runs = 0;
      for (int megabytes = 250; megabytes <= 1000; megabytes += 50) {
        const test::Outcome outcome =
            outcomeOf(build, QString("ulimit -v %1").arg(1000 * megabytes), options);
        const bool ran = outcome.exitCode == 0 && outcome.output == expected;
        const bool refused = outcome.exitCode == 1 && outcome.errors.contains("memory");
        const bool cannotLoad = outcome.exitCode == 127;
        QVERIFY2(ran || refused || cannotLoad,
                 qPrintable(QString("%1 in %2 MB: %3").arg(build).arg(megabytes).arg(outcome.errors)));
        runs += ran ? 1 : 0;
      }
      QVERIFY(runs > 0);
    }
  }
};

ASNMF_REGISTER_TEST(MachineTest)

}  // namespace asnmf

#include "machine_test.moc"
