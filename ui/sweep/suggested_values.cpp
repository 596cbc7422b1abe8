#include "ui/sweep/suggested_values.h"

#include <array>
#include <cmath>
#include <set>

#include "core/base/text.h"

namespace asnmf {
namespace {

// 0 until the model is trained.
double usedValue(const Document& document, const QString& model, const QString& setting) {
  const Study& study = document.study;
  const CellKey key = study.cellKey(model, study.shownRate(), study.chartRank, study.seed);
  const CellResult* cell = document.results[document.view.dataset].current(key);
  if (setting == kRankSetting) return cell != nullptr ? cell->resolution.rank : std::max(0, key.rank);
  return (cell != nullptr ? cell->resolution.settings : study.settingsOf(model)).value(setting).toDouble();
}

}  // namespace

QVariantList suggestedValues(const Document& document, const QString& model, const QString& setting) {
  const SettingSpec& spec = specOrRank(document.study.requireModel(model), setting);
  if (spec.kind == SettingSpec::Kind::Choice) return {spec.choices.begin(), spec.choices.end()};
  // Of a command's setting only the value that it was given is known.
  const QVariant given = document.study.settingsOf(model).value(setting);
  const bool isOwn = spec.kind == SettingSpec::Kind::Any;
  if (isOwn && (given == kYes || given == kNo)) return {kNo, kYes};
  if (isOwn && (!given.isValid() || isText(given)))
    return given.isValid() ? QVariantList{given} : QVariantList();
  const bool isWhole = spec.kind == SettingSpec::Kind::Integer ||
                       (isOwn && given.toDouble() > 1 && given.toDouble() == given.toInt());
  // Exponents and shares have a narrow range, which is covered in even steps.
  constexpr double kWidestEvenRange = 10;
  const bool isNarrow = !isWhole && spec.maximum - spec.minimum <= kWidestEvenRange;
  // A whole number, such as the rank, costs time as it grows.
  constexpr std::array kWholeFactors{0.125, 0.25, 0.5, 1.0, 2.0};
  constexpr std::array kRealFactors{0.1, 0.3, 1.0, 3.0, 10.0};

  const double used = usedValue(document, model, setting);
  std::set<double> values;
  const auto add = [&](double value) {
    values.insert(std::clamp(isWhole ? std::round(value) : value, spec.minimum, spec.maximum));
  };
  if (used <= 0 && isNarrow) {
    for (const double value : {0.0, 0.25, 0.5, 0.75, 1.0}) add(value);
  } else {
    const double centre = isWhole ? std::max(used, 4.0) : used > 0 ? used : 0.1;
    for (const double factor : isWhole ? kWholeFactors : kRealFactors)
      add(isWhole ? centre * factor : roundToDigits(centre * factor, 1));
    if (used <= 0 && !isWhole) add(0);
  }
  return {values.begin(), values.end()};
}

}  // namespace asnmf
