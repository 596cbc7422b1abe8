#pragma once

#include <QWidget>

#include <map>

#include "core/io/sources/import_preview.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace asnmf {

class RowFilterField;

// A control for each import option, whose object name is the option's, and for ratings two called "test" and
// "valid".
class ImportForm : public QWidget {
  Q_OBJECT

 public:
  explicit ImportForm(DataSource source);

  const DataSource& source() const { return source_; }
  // Why something that was typed cannot be used; empty when all can.
  Question invalidEntry() const { return invalid_.empty() ? Question() : invalid_.begin()->second; }

  // Offers the file's members, sheets and columns, and shows what each automatic choice came to.
  void showGuesses(const ImportPreview& preview);
  void focusOn(const QString& option);
  void apply(const Answer& answer);
  void setUse(int column, ColumnUse use);
  void reset();

 Q_SIGNALS:
  void edited();

 private:
  struct Control {
    QWidget* field;
    QFormLayout* form;
  };

  const std::vector<ImportOption>& options() const {
    return source_.isMatrix ? matrixOptionList() : importOptionList();
  }
  QWidget* makeField(const ImportOption& option);
  void addRow(QFormLayout* form, const QString& name, const QString& label, const QString& help,
              QWidget* field);
  void addFileRow(QFormLayout* form, const QString& name, const QString& label, const QString& help,
                  QString& path);
  void addBrowsing(QLineEdit* edit, const QString& title);
  void set(const ImportOption& option, const QString& text);
  void showValues();
  void showEdit();
  std::vector<ImportOption::Choice> choicesOf(const ImportOption& option) const;
  void fillList(QComboBox* list, const ImportOption& option);

  DataSource source_;
  ImportPreview preview_;
  RowFilterField* rowFilter_ = nullptr;
  std::map<QString, Control> controls_;
  std::map<QString, Question> invalid_;
};

}  // namespace asnmf
