#include "ui/import/import_form.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QStyle>

#include "core/io/options/import_question.h"
#include "core/io/sources/column_uses.h"
#include "ui/import/row_filter_field.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

using Kind = ImportOption::Kind;

// These offer what the file holds, and take no typing. A matrix may have its labels in a row.
bool offersFileContent(const ImportOption& option) {
  return (option.kind == Kind::Column && option.name != "label-column") || option.name == "member" ||
         option.name == "sheet";
}

QString automaticText(const QString& guess) {
  return guess.isEmpty() ? QString("Automatic") : QString("Auto: %1").arg(guess);
}

}  // namespace

ImportForm::ImportForm(DataSource source) : source_(std::move(source)) {
  // The option that starts each group.
  const std::map<QString, QString> groups{{"samples", "Matrix"},
                                          {"member", "File"},
                                          {"user-column", "Columns"},
                                          {"missing", "Values"},
                                          {"keep", "Filters and other files"}};
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(kPad);
  QFormLayout* form = nullptr;
  for (const ImportOption& option : options()) {
    if (groups.contains(option.name)) {
      form = new QFormLayout;
      form->setVerticalSpacing(kTight);
      form->setHorizontalSpacing(kGap);
      form->addRow(headingLabel(groups.at(option.name)));
      layout->addWidget(paneOf(form), 1);
    }
    addRow(form, option.name, option.label, option.help, makeField(option));
  }
  if (source_.isMatrix) {
    addBrowsing(static_cast<QLineEdit*>(controls_.at("labels").field), "Choose a table of labels");
  } else {
    addBrowsing(static_cast<QLineEdit*>(controls_.at("titles").field), "Choose a table of item titles");
    addFileRow(form, "test", "Test file", "The test part of a given split, read with the same options.",
               source_.testPath);
    addFileRow(form, "valid", "Validation file",
               "The validation part of a given split. It needs a test file too.", source_.validationPath);
  }
  showValues();
  showGuesses({});
}

void ImportForm::addFileRow(QFormLayout* form, const QString& name, const QString& label, const QString& help,
                            QString& path) {
  auto* edit = new QLineEdit;
  edit->setPlaceholderText("None");
  addRow(form, name, label, help, edit);
  addBrowsing(edit, "Choose a " + label.toLower());
  connect(edit, &QLineEdit::textEdited, this, [this, &path](const QString& text) {
    path = text;
    Q_EMIT edited();
  });
}

void ImportForm::addRow(QFormLayout* form, const QString& name, const QString& label, const QString& help,
                        QWidget* field) {
  field->setObjectName(name);
  describeWidget(field, label, QString("%1\nOn the command line: --%2").arg(help, name));
  if (qobject_cast<QCheckBox*>(field) != nullptr) {
    form->addRow(field);
  } else {
    form->addRow(labelFor(label, field), field);
  }
  controls_.emplace(name, Control{field, form});
}

QWidget* ImportForm::makeField(const ImportOption& option) {
  if (option.kind == Kind::Switch) {
    auto* box = new QCheckBox(option.label);
    connect(box, &QCheckBox::clicked, this, [this, &option](bool on) { set(option, on ? "true" : ""); });
    return box;
  }
  if (option.kind == Kind::Filters) {
    rowFilter_ = new RowFilterField;
    connect(rowFilter_, &RowFilterField::edited, this, [this](const QStringList& filters) {
      source_.import.keep = filters;
      Q_EMIT edited();
    });
    return rowFilter_;
  }
  if (option.choices.empty() && !offersFileContent(option)) {
    auto* edit = new QLineEdit;
    connect(edit, &QLineEdit::textEdited, this,
            [this, &option](const QString& text) { set(option, text.trimmed()); });
    return edit;
  }
  auto* list = new QComboBox;
  list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  list->setMinimumContentsLength(8);
  list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  if (option.kind == Kind::Text && !offersFileContent(option)) {
    list->setEditable(true);
    list->setCompleter(nullptr);
    list->setInsertPolicy(QComboBox::NoInsert);
    list->addItem({});
    for (const ImportOption::Choice& choice : option.choices) list->addItem(choice.name);
    connect(list, &QComboBox::editTextChanged, this,
            [this, &option](const QString& text) { set(option, text); });
  } else {
    connect(list, &QComboBox::currentIndexChanged, this,
            [this, list, &option] { set(option, list->currentData().toString()); });
  }
  return list;
}

void ImportForm::addBrowsing(QLineEdit* edit, const QString& title) {
  QAction* browse =
      edit->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
  browse->setText(title);
  browse->setToolTip(title + " (F4)");
  browse->setShortcut(Qt::Key_F4);
  browse->setShortcutContext(Qt::WidgetShortcut);
  connect(browse, &QAction::triggered, this, [this, edit, title] {
    const QFileDialog* dialog =
        openFileDialog(this, title, Pick::File, QFileInfo(source_.path).absolutePath());
    connect(dialog, &QFileDialog::fileSelected, edit, [edit](const QString& path) {
      edit->selectAll();
      edit->insert(path);
    });
  });
}

void ImportForm::set(const ImportOption& option, const QString& text) {
  try {
    option.set(source_.import, text);
    invalid_.erase(option.name);
  } catch (const ImportQuestion& refusal) {
    invalid_[option.name] = refusal.question();
  }
  Q_EMIT edited();
}

void ImportForm::reset() {
  source_ = {.path = source_.path, .name = source_.name, .isMatrix = source_.isMatrix};
  showEdit();
}

void ImportForm::apply(const Answer& answer) {
  source_.import = answered(source_.import, answer);
  showEdit();
}

void ImportForm::setUse(int column, ColumnUse use) {
  // The file may have been read again while the chooser was open.
  if (column >= preview_.columns.size()) return;
  source_.import = withUse(source_.import, preview_, column, use);
  showEdit();
}

void ImportForm::focusOn(const QString& option) {
  const Control& control = controls_.at(option);
  control.form->setRowVisible(control.field, true);
  control.field->setFocus(Qt::TabFocusReason);
}

void ImportForm::showEdit() {
  invalid_.clear();
  showValues();
  showGuesses(preview_);
  Q_EMIT edited();
}

// Fills the controls that the user types in or ticks. fillList() fills the others.
void ImportForm::showValues() {
  if (rowFilter_ != nullptr) rowFilter_->setFilters(source_.import.keep);
  for (const auto& [name, control] : controls_) {
    const QSignalBlocker quiet(control.field);
    const QString text = name == "test"    ? source_.testPath
                         : name == "valid" ? source_.validationPath
                                           : importOption(name).get(source_.import);
    if (auto* edit = qobject_cast<QLineEdit*>(control.field)) edit->setText(text);
    if (auto* box = qobject_cast<QCheckBox*>(control.field)) box->setChecked(!text.isEmpty());
    if (auto* list = qobject_cast<QComboBox*>(control.field)) list->setEditText(text);
  }
}

std::vector<ImportOption::Choice> ImportForm::choicesOf(const ImportOption& option) const {
  std::vector<ImportOption::Choice> choices = option.choices;
  if (option.kind == Kind::Column) {
    choices.push_back({kNone, "None"});
    for (int column = 0; column < preview_.columns.size(); ++column) {
      const QString& name = preview_.columns[column];
      choices.push_back({columnKey(preview_.columns, column),
                         name.isEmpty() ? QString("Column %1").arg(column + 1) : name});
    }
  } else if (offersFileContent(option)) {
    for (const QString& name : option.name == "member" ? preview_.members : preview_.sheets)
      choices.push_back({name, name});
  }
  return choices;
}

void ImportForm::fillList(QComboBox* list, const ImportOption& option) {
  std::vector<ImportOption::Choice> choices = choicesOf(option);
  const QString chosen = option.get(source_.import);
  QString guess = chosen.isEmpty() ? option.get(preview_.settled) : QString();
  if (option.kind == Kind::Column && chosen.isEmpty() && !preview_.columns.isEmpty()) {
    // The choice after "None" is the first column.
    guess = guess.toInt() < std::ssize(choices) ? choices[guess.toInt()].name : guess;
  }
  const QString automatic = automaticText(labelOfChoice(choices, guess));
  if (option.kind != Kind::Choice) choices.insert(choices.begin(), {"auto", {}});
  if (choices[0].name == "auto") choices[0].label = automatic;
  choices[0].name.clear();
  if (std::ranges::count(choices, chosen, &ImportOption::Choice::name) == 0)
    choices.push_back({chosen, chosen});

  // Items change in place, so that a list that is open stays open.
  const QSignalBlocker quiet(list);
  while (list->count() > std::ssize(choices)) list->removeItem(list->count() - 1);
  for (int index = 0; index < std::ssize(choices); ++index) {
    if (index == list->count()) list->addItem({});
    list->setItemText(index, choices[index].label);
    list->setItemData(index, choices[index].name);
  }
  list->setCurrentIndex(chosen.isEmpty() ? 0 : list->findData(chosen));
}

void ImportForm::showGuesses(const ImportPreview& preview) {
  preview_ = preview;
  if (rowFilter_ != nullptr) rowFilter_->offerColumns(preview);
  for (const ImportOption& option : options()) {
    QWidget* field = controls_.at(option.name).field;
    auto* list = qobject_cast<QComboBox*>(field);
    if (list != nullptr && !list->isEditable()) {
      fillList(list, option);
    } else if (QLineEdit* edit = list != nullptr ? list->lineEdit() : qobject_cast<QLineEdit*>(field)) {
      const bool guessed = list != nullptr ||
                           QStringList{"skip-lines", "titles", "label-column", "shape"}.contains(option.name);
      edit->setPlaceholderText(guessed                    ? automaticText(option.get(preview.settled))
                               : option.name == "missing" ? "Empty, NA, null"
                                                          : "None");
    }
  }
  // A control that has no bearing on the file is hidden, unless it is set and so needs unsetting.
  const auto offer = [&](const QString& name, bool applies) {
    const Control& control = controls_.at(name);
    control.form->setRowVisible(control.field, applies || !importOption(name).get(source_.import).isEmpty());
  };
  offer("member", preview.members.size() > 1);
  offer("sheet", !preview.sheets.isEmpty());
  offer("encoding", preview.isText);
  offer("separator", preview.isText);
  offer("keep-stray-quotes", preview.isText);
  if (source_.isMatrix) return;
  offer("namesakes",
        preview.settled.layout == Layout::UsersByItems || preview.settled.layout == Layout::ItemsByUsers);
}

}  // namespace asnmf
