#include "ui/import/row_filter_field.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>

#include "ui/widgets/controls.h"

namespace asnmf {

RowFilterField::RowFilterField()
    : column_(described(new QComboBox, "Filter column",
                        "The column to filter rows by. The filters of other columns stay in force.")),
      values_(
          described(new QLineEdit, "Values to keep", "The values whose rows are kept, separated by commas")) {
  column_->setObjectName("keep-column");
  column_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  column_->setMinimumContentsLength(8);
  values_->setObjectName("keep-values");
  values_->setPlaceholderText("Any value");
  QPushButton* choose = menuButton("Choose values", "Tick among the most frequent values of the first rows",
                                   [this](QMenu& menu) { fillMenu(menu); });
  choose->setAutoDefault(false);
  choose->setFixedWidth(2 * kPad - kTight);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(kTight);
  grid->addWidget(column_, 0, 0, 1, 2);
  grid->addWidget(values_, 1, 0);
  grid->addWidget(choose, 1, 1);
  setFocusProxy(column_);

  connect(column_, &QComboBox::currentIndexChanged, this, &RowFilterField::showValues);
  connect(values_, &QLineEdit::textEdited, this,
          [this](const QString& text) { keep(RowFilter::valuesOf(text)); });
}

QString RowFilterField::column() const {
  return column_->currentData().toString();
}

void RowFilterField::setFilters(const QStringList& filters) {
  kept_.clear();
  QString last = column();
  for (const QString& text : filters) {
    const RowFilter filter = RowFilter::fromText(text);
    kept_[last = filter.column] += filter.values;
  }
  showColumns();
  column_->setCurrentIndex(std::max(0, column_->findData(last)));
  showValues();
}

void RowFilterField::offerColumns(const ImportPreview& preview) {
  commonValues_ = preview.commonValues;
  if (std::exchange(names_, preview.columns) == preview.columns) return;
  showColumns();
  showValues();
}

void RowFilterField::showColumns() {
  const QString shown = column();
  const QSignalBlocker quiet(column_);
  column_->clear();
  for (int position = 0; position < names_.size(); ++position) {
    column_->addItem(names_[position].isEmpty() ? QString("Column %1").arg(position + 1) : names_[position],
                     columnKey(names_, position));
  }
  for (const auto& [key, values] : kept_) {
    if (column_->findData(key) < 0) column_->addItem(key, key);
    column_->setItemText(column_->findData(key), "✓ " + column_->itemText(column_->findData(key)));
  }
  column_->setCurrentIndex(std::max(0, column_->findData(shown)));
}

void RowFilterField::showValues() {
  const auto found = kept_.find(column());
  values_->setText(found == kept_.end() ? QString() : RowFilter{{}, found->second}.text().mid(1));
  values_->setEnabled(column_->count() > 0);
}

void RowFilterField::fillMenu(QMenu& menu) {
  constexpr qsizetype kLongestEntry = 60;
  const auto position = static_cast<std::size_t>(column_->currentIndex());
  const QStringList ticked = RowFilter::valuesOf(values_->text());
  QStringList values = (position < commonValues_.size() ? commonValues_[position] : QStringList()) + ticked;
  values.removeDuplicates();
  for (const QString& value : std::as_const(values)) {
    QAction* action =
        menu.addAction(value.isEmpty() ? "(empty)" : withoutMnemonic(value.simplified().left(kLongestEntry)));
    action->setCheckable(true);
    action->setChecked(ticked.contains(value));
    connect(action, &QAction::triggered, this, [this, value](bool on) {
      QStringList chosen = RowFilter::valuesOf(values_->text());
      chosen.removeAll(value);
      keep(on ? chosen << value : chosen);
      showValues();
    });
  }
}

void RowFilterField::keep(const QStringList& values) {
  if (values.isEmpty()) {
    kept_.erase(column());
  } else {
    kept_[column()] = values;
  }
  showColumns();
  QStringList filters;
  for (const auto& [key, kept] : kept_) filters << RowFilter{key, kept}.text();
  Q_EMIT edited(filters);
}

}  // namespace asnmf
