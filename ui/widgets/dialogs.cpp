#include "ui/widgets/dialogs.h"

#include <QApplication>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QRegularExpression>
#include <QSettings>

#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr auto kSaveFolderKey = "folders/save";

}  // namespace

QMessageBox* messageBox(QWidget* parent, QMessageBox::Icon icon, const QString& title, const QString& text,
                        QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton) {
  auto* box = new QMessageBox(icon, title, {}, buttons, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(text);
  box->setDefaultButton(defaultButton);
  return box;
}

QDialogButtonBox* okAndCancel(QDialog* dialog) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  return buttons;
}

QLabel* problemLabel() {
  QLabel* label = plainLabel();
  label->setForegroundRole(QPalette::Link);
  return label;
}

QFileDialog* openFileDialog(QWidget* parent, const QString& title, Pick pick, const QString& start) {
  auto* dialog = new QFileDialog(parent, title, start);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(pick == Pick::File ? QFileDialog::ExistingFile : QFileDialog::Directory);
  dialog->open();
  return dialog;
}

void showError(QWidget* parent, const QString& message) {
  messageBox(parent, QMessageBox::Warning, QApplication::applicationDisplayName(), message, QMessageBox::Ok,
             QMessageBox::Ok)
      ->open();
}

void confirmAndSave(QWidget* parent, const QString& path, const std::function<void(const QString&)>& save) {
  const auto proceed = [=] { guarded(parent, [&] { save(path); }); };
  if (!QFileInfo::exists(path)) return proceed();
  QMessageBox* box = messageBox(parent, QMessageBox::Warning, QApplication::applicationDisplayName(),
                                QString("%1 already exists. Replace it?").arg(path),
                                QMessageBox::Yes | QMessageBox::No, QMessageBox::No);
  QObject::connect(box, &QDialog::finished, box, [proceed](int answer) {
    if (answer == QMessageBox::Yes) proceed();
  });
  box->open();
}

void askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                 std::function<void(const QString&)> save) {
  const QString folder = QSettings().value(kSaveFolderKey).toString();
  auto* dialog = new QFileDialog(parent, title, QFileInfo(folder).isDir() ? folder : QDir::currentPath());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  // The dialog would ask about the name as typed, which may not be the file that is replaced.
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  const QString suffix = QFileInfo(suggestedName).suffix();
  dialog->setNameFilter(QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
  dialog->selectFile(suggestedName);

  QObject::connect(dialog, &QDialog::accepted, dialog, [=, save = std::move(save)] {
    QString path = dialog->selectedFiles().value(0);
    if (path.isEmpty()) return;
    if (!path.endsWith('.' + suffix, Qt::CaseInsensitive)) path += '.' + suffix;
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
