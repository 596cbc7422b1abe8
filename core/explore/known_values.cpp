#include "core/explore/known_values.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"

namespace asnmf {
namespace {

// `idOf` gives the id in an entry.
template <class IdOf>
QStringList entriesIn(const Dataset& dataset, IdKind kind, const QStringList& arguments, IdOf idOf) {
  QStringList entries;
  for (const QString& argument : arguments) {
    entries += findId(dataset, kind, idOf(argument)) ? QStringList{argument} : argument.split(',');
  }
  entries.removeIf([](const QString& entry) { return entry.trimmed().isEmpty(); });
  if (entries.isEmpty()) throw Error(QString("The list of %1s is empty.").arg(nounOf(kind)));
  return entries;
}

QString idBeforeValue(const QString& entry) {
  return entry.left(entry.lastIndexOf('='));
}

}  // namespace

RatingScale RatingScale::of(const Dataset& dataset) {
  const std::vector<float>& values = dataset.pairs.values;
  if (values.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(values);
  return {lowest, highest,
          std::ranges::all_of(values, [](float value) { return value == std::trunc(value); })};
}

KnownValues parseLiked(const Dataset& dataset, IdKind kind, const QStringList& arguments) {
  const float top = RatingScale::of(dataset).highest;
  KnownValues known;
  for (const QString& id : entriesIn(dataset, kind, arguments, std::identity()))
    known[requireId(dataset, kind, id)] = top;
  return known;
}

KnownValues parseRated(const Dataset& dataset, IdKind kind, const QStringList& arguments) {
  const RatingScale scale = RatingScale::of(dataset);
  KnownValues known;
  for (const QString& entry : entriesIn(dataset, kind, arguments, idBeforeValue)) {
    const QString id = idBeforeValue(entry);
    bool isValue = false;
    const float value = entry.mid(id.size() + 1).toFloat(&isValue);
    if (!isValue) throw Error(QString("\"%1\" is not an id and its rating, as in 42=3.5.").arg(entry));
    const Index index = requireId(dataset, kind, id);
    if (std::isnan(value) || value < scale.lowest || value > scale.highest) {
      throw Error(
          QString("The rating in \"%1\" is outside the scale of %2, which runs from %3 to %4.")
              .arg(entry, dataset.name, QString::number(scale.lowest), QString::number(scale.highest)));
    }
    if (known.emplace(index, value).first->second != value) {
      throw Error(QString("The %1 \"%2\" is given two different ratings.").arg(nounOf(kind), id));
    }
  }
  return known;
}

}  // namespace asnmf
