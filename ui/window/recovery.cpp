#include "ui/window/recovery.h"

#include <QDateTime>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>
#include <QUuid>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/study_file/study_file.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

constexpr int kCopyDelayMs = 2000;

QDir recoveryFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

QString lockPathOf(const QString& copy) {
  return copy + ".lock";
}

QString describeCopy(const QString& path) {
  QStringList names;
  for (const DatasetResults& results : readStudy(path).results) names << datasetLabel(results.facts);
  return QString("asnmf ended on %1 with unsaved results for %2.")
      .arg(QFileInfo(path).lastModified().toString("yyyy-MM-dd 'at' HH:mm"), joinWithAnd(names));
}

}  // namespace

Recovery::Recovery(Workspace& workspace, QMainWindow& window)
    : workspace_(workspace),
      window_(window),
      path_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".asnmf")),
      lock_(lockPathOf(path_)) {
  writer_.setMaxThreadCount(1);
  delay_.setSingleShot(true);
  delay_.setInterval(kCopyDelayMs);
  connect(&delay_, &QTimer::timeout, this, &Recovery::keepCopy);
  connect(&workspace, &Workspace::changed, this, [this] {
    if (!delay_.isActive()) delay_.start();
  });
}

Recovery::~Recovery() {
  writer_.clear();
  writer_.waitForDone();
  QFile::remove(path_);
}

void Recovery::keepCopy() {
  writer_.clear();
  if (!workspace_.hasUnsavedResults()) return writer_.start([this] { QFile::remove(path_); });
  writer_.start([this, document = workspace_.document()] {
    try {
      createFolder(recoveryFolder().path());
      if (!lock_.isLocked()) lock_.tryLock();
      saveStudy(document, path_);
    } catch (const std::exception&) {
      const QString message = "No copy is kept for recovery. " + messageOf(std::current_exception());
      QMetaObject::invokeMethod(this, [this, message] { announce(&window_, message); });
    }
  });
}

void Recovery::offer(const std::function<void()>& otherwise) {
  QStringList paths;
  for (const QFileInfo& copy : recoveryFolder().entryInfoList({"*.asnmf"}, QDir::Files, QDir::Time))
    paths << copy.filePath();
  offerFirstOf(paths, otherwise);
}

void Recovery::offerFirstOf(QStringList paths, const std::function<void()>& otherwise) {
  if (paths.isEmpty()) return otherwise();
  const QString path = paths.takeFirst();
  const auto lock = std::make_shared<QLockFile>(lockPathOf(path));
  lock->setStaleLockTime(0);
  QString description;
  try {
    if (lock->tryLock()) description = describeCopy(path);
  } catch (const Error&) {
    // It is left for the newer version that wrote it.
  }
  if (description.isEmpty()) return offerFirstOf(paths, otherwise);

  QMessageBox* question =
      messageBox(&window_, QMessageBox::Question, "Recover unsaved results", description,
                 QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Open);
  question->button(QMessageBox::Open)->setText("&Recover");
  question->button(QMessageBox::Cancel)->setText("&Later");

  const auto answered = [this, path, paths, otherwise, lock](int answer) {
    if (answer == QMessageBox::Discard) QFile::remove(path);
    if (answer != QMessageBox::Open) return offerFirstOf(paths, otherwise);
    try {
      workspace_.recoverStudy(path);
    } catch (const Error& error) {
      return showError(&window_, error.message());
    }
    keepCopy();
    writer_.waitForDone();
    if (QFile::exists(path_)) QFile::remove(path);
  };
  connect(question, &QMessageBox::finished, this, answered, Qt::QueuedConnection);
  question->open();
}

}  // namespace asnmf
