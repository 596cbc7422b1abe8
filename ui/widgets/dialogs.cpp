#include "ui/widgets/dialogs.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

#include "core/base/error.h"

namespace asnmf {
namespace {

constexpr auto kSaveFolderKey = "folders/save";

// With its dot; empty for a filter that takes any file.
QString suffixOf(const QString& nameFilter) {
  static const QRegularExpression pattern(R"(\*(\.\w+))");
  return pattern.match(nameFilter).captured(1);
}

QString filterFor(const QString& path, const QStringList& nameFilters) {
  for (const QString& filter : nameFilters) {
    if (!suffixOf(filter).isEmpty() && path.endsWith(suffixOf(filter), Qt::CaseInsensitive)) return filter;
  }
  return {};
}

QMessageBox* plainMessageBox(QWidget* parent, const QString& message, QMessageBox::StandardButtons buttons) {
  auto* box =
      new QMessageBox(QMessageBox::Warning, QApplication::applicationDisplayName(), {}, buttons, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(message);
  return box;
}

void confirmReplacing(QWidget* parent, const QString& path, const std::function<void()>& proceed) {
  if (!QFileInfo::exists(path)) return proceed();
  QMessageBox* box = plainMessageBox(parent, QString("%1 already exists. Replace it?").arg(path),
                                     QMessageBox::Yes | QMessageBox::No);
  box->setDefaultButton(QMessageBox::No);
  QObject::connect(box, &QDialog::finished, box, [proceed](int answer) {
    if (answer == QMessageBox::Yes) proceed();
  });
  box->open();
}

}  // namespace

void showError(QWidget* parent, const QString& message) {
  plainMessageBox(parent, message, QMessageBox::Ok)->open();
}

void confirmAndSave(QWidget* parent, const QString& path, const std::function<void(const QString&)>& save) {
  confirmReplacing(parent, path, [=] {
    try {
      save(path);
    } catch (const Error& error) {
      showError(parent, error.message());
    }
  });
}

void askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                 const QStringList& nameFilters, std::function<void(const QString&)> save) {
  const QString folder = QSettings().value(kSaveFolderKey).toString();
  auto* dialog = new QFileDialog(parent, title, QFileInfo(folder).isDir() ? folder : QDir::currentPath());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  // The dialog would ask about the name as typed, which may not be the file that is replaced.
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  dialog->setNameFilters(nameFilters);
  const QString suggestedFilter = filterFor(suggestedName, nameFilters);
  if (!suggestedFilter.isEmpty()) dialog->selectNameFilter(suggestedFilter);
  dialog->selectFile(suggestedName);

  QObject::connect(dialog, &QDialog::accepted, dialog, [=, save = std::move(save)] {
    QString path = dialog->selectedFiles().value(0);
    if (path.isEmpty()) return;
    if (filterFor(path, nameFilters).isEmpty()) path += suffixOf(dialog->selectedNameFilter());
    QSettings().setValue(kSaveFolderKey, QFileInfo(path).absolutePath());
    confirmAndSave(parent, path, save);
  });
  dialog->open();
}

QString plainToolTip(const QString& text) {
  if (text.isEmpty()) return {};
  // Qt wraps rich tooltips into a narrow column, which suits only long text.
  const bool wrap = text.contains(QRegularExpression("[^\n]{80}"));
  return QString("<p style='white-space:%1'>%2</p>").arg(wrap ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

}  // namespace asnmf
