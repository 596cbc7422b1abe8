#pragma once

#include <QObject>
#include <QString>
#include <QTemporaryDir>
#include <QTest>

#include <functional>
#include <memory>

namespace asnmf::test {

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create);

// A path below the folder that ASNMF_DATA names.
QString realData(const QString& relativePath);

// A path below tests/fixtures.
QString fixture(const QString& relativePath);

// Creates or replaces a file, with any missing folders, and returns its path.
QString writeFile(const QString& path, const QByteArray& content);
QByteArray readFile(const QString& path);

// A folder that is removed with its owner.
class Folder : public QTemporaryDir {
 public:
  QByteArray read(const QString& name) const { return readFile(filePath(name)); }
};

// Runs `action` while no file may grow beyond `bytes`, so that writes fail as on a full disk.
void withFileSizeLimit(int bytes, const std::function<void()>& action);

// The message of the asnmf::Error that `action` throws; empty when it throws none.
QString errorOf(const std::function<void()>& action);

}  // namespace asnmf::test

// Makes a Qt Test class runnable under its file's name.
#define ASNMF_REGISTER_TEST(Class) \
  const bool registered##Class =   \
      asnmf::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

// For initTestCase of a *real_data_test.cpp file; CTest then shows the file as skipped.
#define ASNMF_REQUIRE_REAL_DATA() \
  if (qEnvironmentVariableIsEmpty("ASNMF_DATA")) QSKIP("ASNMF_DATA is not set")
