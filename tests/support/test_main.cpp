#include "tests/support/test_main.h"

#include <QApplication>
#include <QDir>
#include <QFileInfo>
#include <QScopeGuard>

#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <map>

#include "core/base/error.h"
#include "core/base/files.h"

namespace asnmf::test {
namespace {

auto& registry() {
  static std::map<QString, std::function<std::unique_ptr<QObject>()>> tests;
  return tests;
}

}  // namespace

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create) {
  return registry().emplace(QFileInfo(sourceFile).baseName(), std::move(create)).second;
}

QString realData(const QString& relativePath) {
  return QDir(qEnvironmentVariable("ASNMF_DATA")).absoluteFilePath(relativePath);
}

QString fixture(const QString& relativePath) {
  return QDir::cleanPath(QStringLiteral(QT_TESTCASE_SOURCEDIR "/fixtures/") + relativePath);
}

QString writeFile(const QString& path, const QByteArray& content) {
  createFolder(QFileInfo(path).path());
  // As another program would, which may change a file that asnmf has read.
  QFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
    throw Error("Cannot write " + path);
  return path;
}

QByteArray readFile(const QString& path) {
  return readWholeFile(path);
}

void withFileSizeLimit(int bytes, const std::function<void()>& action) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const auto restore = qScopeGuard([&before, handler = std::signal(SIGXFSZ, SIG_IGN)] {
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
  });
  const rlimit tight{static_cast<rlim_t>(bytes), before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  action();
}

QString errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.message();
  }
  return {};
}

}  // namespace asnmf::test

// Usage: test_<folder> [file stem [Qt Test arguments]]
int main(int argc, char** argv) try {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  // A debugger that attaches to a crashed test can hang the whole run.
  qputenv("QTEST_DISABLE_STACK_DUMP", "1");
  // Property tests are seeded, unless RC_PARAMS asks for other seeds.
  if (qEnvironmentVariableIsEmpty("RC_PARAMS")) qputenv("RC_PARAMS", "seed=1 max_success=200");
  // Tests must neither read nor change the settings of whoever runs them.
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(variable, home.path().toLocal8Bit());
  }
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("asnmf");
  QStringList arguments = QApplication::arguments();
  const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
  int failures = 0;
  int ran = 0;
  for (const auto& [name, create] : asnmf::test::registry()) {
    if (!wanted.isEmpty() && wanted != name) continue;
    failures += QTest::qExec(create().get(), arguments);
    ++ran;
  }
  if (ran == 0) qCritical("No test is called %s", qPrintable(wanted));
  return failures == 0 && ran > 0 ? 0 : 1;
} catch (const std::exception& error) {
  // Qt Test passes it on, and would then handle the abort for ever.
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
