#include "core/io/sources/column_uses.h"

#include "core/base/text.h"
#include "core/io/fields/column_names.h"

namespace asnmf {
namespace {

using Use = ColumnUse;

bool isRole(Use use) {
  return use <= Use::Title;
}

bool isId(Use use) {
  return use == Use::User || use == Use::Item;
}

}  // namespace

std::vector<Use> usesOffered(const ImportPreview& preview) {
  switch (preview.settled.layout) {
    case Layout::UsersByItems:
      return {Use::User, Use::Cells, Use::None};
    case Layout::ItemsByUsers:
      return {Use::Item, Use::Cells, Use::None};
    case Layout::Adjacency:
      return {Use::User, preview.uses.contains(Use::Item) ? Use::Item : Use::Cells, Use::None};
    default:
      return {Use::User, Use::Item, Use::Value, Use::Time, Use::Title, Use::None};
  }
}

QString labelOfUse(Use use, Layout layout) {
  switch (use) {
    case Use::Clock:
      return "Time of day";
    case Use::Filter:
      return "Filter";
    case Use::Cells:
      return layout == Layout::UsersByItems ? "An item" : layout == Layout::ItemsByUsers ? "A user" : "Items";
    case Use::None:
      return "Not used";
    default:
      return capitalised(roleName(static_cast<Role>(use)));
  }
}

ImportOptions withUse(ImportOptions options, const ImportPreview& preview, int column, Use use) {
  const Use before = preview.uses[column];
  if (use == before) return options;
  const auto optionOf = [&](Use role) -> QString& {
    return options.*columnOptionOf(static_cast<Role>(role));
  };
  const auto holderOf = [&](Use role) {
    const auto holder = static_cast<int>(preview.uses.indexOf(role));
    return holder < 0 ? QString(kNone) : columnKey(preview.columns, holder);
  };
  const auto namesIt = [&](const QString& key) {
    return key.toInt() == column + 1 ||
           key.trimmed().compare(preview.columns[column], Qt::CaseInsensitive) == 0;
  };
  const bool isList = preview.settled.layout == Layout::List || preview.settled.layout == Layout::Automatic;
  // Roles that were guessed by position would move to the columns that come free.
  if (isList && preview.settled.header == HeaderRow::No) {
    for (const Use role : {Use::User, Use::Item, Use::Value, Use::Time}) optionOf(role) = holderOf(role);
  }
  if (isRole(before)) optionOf(before) = isId(before) && isId(use) ? holderOf(use) : QString(kNone);
  if (isRole(use)) optionOf(use) = columnKey(preview.columns, column);

  QStringList ignored = options.ignoreColumns.split(',', Qt::SkipEmptyParts);
  ignored.removeIf(namesIt);
  if (use == Use::None && !(isList && isRole(before))) {
    ignored.removeAll(kNone);
    ignored << columnKey(preview.columns, column);
    options.keep.removeIf([&](const QString& filter) { return namesIt(RowFilter::fromText(filter).column); });
  }
  // Left empty, it would be asked about again.
  options.ignoreColumns = ignored.isEmpty() && use == Use::Cells ? QString(kNone) : ignored.join(',');
  return options;
}

}  // namespace asnmf
