#pragma once

#include <QMessageBox>
#include <QString>

#include <functional>

class QDialogButtonBox;
class QFileDialog;
class QLabel;

namespace asnmf {

// A box of plain text, to be opened. It deletes itself.
QMessageBox* messageBox(QWidget* parent, QMessageBox::Icon icon, const QString& title, const QString& text,
                        QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton);

// OK and Cancel, which accept and reject the dialog.
QDialogButtonBox* okAndCancel(QDialog* dialog);

// For the sentence that says why a dialog does not accept what was entered.
QLabel* problemLabel();

enum class Pick { File, Folder };
// Opens a dialog for a file or folder that exists, and returns at once. The dialog deletes itself.
QFileDialog* openFileDialog(QWidget* parent, const QString& title, Pick pick, const QString& start = {});

// Returns at once; the message box deletes itself.
void showError(QWidget* parent, const QString& message);

// Asks where to save, starting in the folder last saved to, and returns at once. A name without the suggested
// suffix gets it, before the user is asked about replacing a file. An Error that `save` throws is shown.
void askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                 std::function<void(const QString&)> save);

// The second half of that, for a path that is known.
void confirmAndSave(QWidget* parent, const QString& path, const std::function<void(const QString&)>& save);

// Tooltips guess whether they hold markup; this makes one show `text` as it is.
QString plainToolTip(const QString& text);

}  // namespace asnmf
