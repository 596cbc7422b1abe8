#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/study/names.h"
#include "core/study/study.h"

namespace asnmf {
namespace {

void requireWithin(const std::vector<int>& values, int lowest, int highest, const QString& what) {
  if (values.empty()) throw Error(QString("%1 is needed, and none was given.").arg(what));
  for (const int value : values) {
    if (value >= lowest && value <= highest) continue;
    throw Error(QString("%1 must be from %2 to %3, not %4.")
                    .arg(what, formatCount(lowest), formatCount(highest), formatCount(value)));
  }
}

void validateSettings(const Model& model, const Settings& chosen) {
  for (auto setting = chosen.begin(); setting != chosen.end(); ++setting) {
    parseSetting(model.settingNamed(setting.key()), setting.value().toString());
  }
}

void validateRange(const Study& study, const QString& name, Range range) {
  if (!(range.low <= range.high) || !std::isfinite(range.high - range.low))
    throw Error(QString("The range of %1 must run from low to high.").arg(name));
  const SettingSpec& spec =
      name == kRankRange ? rankSpec()
                         : study.originalModel(name.section('.', 0, -2)).settingNamed(name.section('.', -1));
  if (spec.kind == SettingSpec::Kind::Choice)
    throw Error(
        QString("%1 is no number, so it has no range. Fix it to leave it out of the search.").arg(name));
  for (const double end : {range.low, range.high}) parseSetting(spec, formatExact(end));
}

void validateTuning(const Study& study) {
  const Tuning& tuning = study.tuning;
  const Task task = study.task;
  requireWithin({tuning.budget}, 1, kLargestTuningBudget, "The tuning budget");
  for (const auto& [name, range] : tuning.ranges) validateRange(study, name, range);
  if (!tuning.target) return;
  const auto [protocol, metric, k] = *tuning.target;
  if (protocol == Protocol::FullShared)
    throw Error("A validation part has no shared tenth. Tune for the full protocol.");
  if (infoOf(task).nearest(protocol) != protocol || std::ranges::count(metricsOf(protocol), metric) == 0) {
    throw Error(QString("The %1 task has no %2 under the %3 protocol to tune for.")
                    .arg(nameOf(task), nameOf(metric), nameOf(protocol)));
  }
  if (!infoOf(metric).isAccuracy())
    throw Error(
        QString("%1 says nothing of the held-out pairs, so it cannot be tuned for.").arg(labelOf(metric)));
  if (infoOf(metric).hasK()) requireWithin({k}, 1, 1'000'000, "The K to tune for");
  if (!infoOf(metric).hasK() && k != 0) throw Error(QString("%1 has no K.").arg(labelOf(metric)));
}

// Names tell the cells apart.
void validateName(const Study& study, const QString& name, bool isOutside) {
  if (name.trimmed().isEmpty()) throw Error("A model needs a name.");
  if (findModel(name) != nullptr || std::ranges::count(study.variants, name, &Variant::name) +
                                            std::ranges::count(study.commands, name, &Command::name) >
                                        (isOutside ? 0 : 1))
    throw Error(QString("There already is a model called \"%1\".").arg(name));
}

void validateVariant(const Study& study, const Variant& variant) {
  validateName(study, variant.name, false);
  const Model::Identity& identity = study.originalModel(variant.model).identity();
  if (variant.rank != 0 && !identity.usesRank) throw Error(QString("%1 has no rank.").arg(identity.label));
  requireWithin({variant.rank}, 0, std::numeric_limits<int>::max(), "A rank");
}

void validateCommand(const Study& study, const Command& command) {
  validateName(study, command.name, false);
  if (command.words.isEmpty()) throw Error(QString("%1 has no command.").arg(command.name));
  Command declared = command;
  for (const QString& setting : command.settings) declared.declare(setting);
}

void validateSweep(const Study& study, const Sweep& sweep) {
  constexpr int kMostValues = 100;
  const SettingSpec& spec = specOrRank(study.requireModel(sweep.model), sweep.setting);
  requireWithin({static_cast<int>(sweep.values.size())}, 2, kMostValues, "The number of values in a sweep");
  for (const QVariant& value : sweep.values) parseSetting(spec, settingText(value));
}

void validateValidation(const Study& study) {
  requireWithin({study.validationPercent}, 0, 98, "The validation part, in percent,");
  if (!usesRate(study.split) || study.validationPercent < study.allRates().front()) return;
  throw Error(QString("The validation part is cut from the training part, so it must be less than the "
                      "training rate of %1%.")
                  .arg(study.allRates().front()));
}

}  // namespace

void Study::requireFreeName(const QString& name) const {
  static const QRegularExpression qualifier(
      R"( \((sparse|≈ popular|with popularity|one run|\d+ repeats|reported|outside)\b[^()]*\)$)");
  const auto plain = [](const QString& text) {
    return text.normalized(QString::NormalizationForm_KC).simplified().toCaseFolded().remove(qualifier);
  };
  if (plain(name).isEmpty()) throw Error("The model needs a name.");
  QStringList taken;
  for (const Model* model : allModels()) {
    // People also bring their own run of a well-known baseline, which is then shown as "LightGCN (outside)".
    const Model::Identity& identity = model->identity();
    if (identity.inDefaultStudy || name != identity.label) taken << identity.label << identity.name;
  }
  for (const Command& command : commands) taken << command.name;
  for (const Variant& variant : variants) taken << variant.name;
  for (const OutsideScores& scores : outside) taken << scores.name;
  for (const QString& other : taken) {
    if (plain(other) == plain(name))
      throw Error(
          QString("There already is a model called \"%1\". Give yours another name, such as \"My %1\".")
              .arg(other));
  }
}

void Study::validate() const {
  requireWithin(rates, 1, 99, "A training rate, in percent,");
  requireWithin({chartRate}, 1, 99, "A training rate, in percent,");
  if (allRanks() != std::vector{kAutoRank} || ranks.empty()) {
    if (allRanks().front() == kAutoRank)
      throw Error("The rank is either chosen automatically or given, not both.");
    requireWithin(ranks, 1, std::numeric_limits<int>::max(), "A rank");
    requireWithin({chartRank}, 1, std::numeric_limits<int>::max(), "A rank");
  }
  validateTuning(*this);
  requireWithin(ks, 1, 1'000'000, "K");
  requireWithin({repeats}, 1, kMostRepeats, "The number of repeats");
  requireWithin({seed}, 0, kLargestSeed, "The seed");
  validateValidation(*this);
  if (std::ranges::any_of(data, &DataSource::isMatrix) && (data.size() > 1 || allRanks().size() > 1))
    throw Error("A study of parts has one matrix and one rank.");
  if (parts.ranks && !(1 <= parts.ranks->first && parts.ranks->first <= parts.ranks->last))
    throw Error("The ranks to survey must run upwards from 1 or more, as in 2-20.");
  if (onlyProtocol > Protocol::Full) throw Error("The protocols to choose from are sampled and full.");
  if (ratingScale &&
      !(-1e30 <= ratingScale->low && ratingScale->low < ratingScale->high && ratingScale->high <= 1e30))
    throw Error("The rating scale must run from a lower number to a higher one, within ±1e30.");
  for (const QString& model : models) modelNamed(model);
  for (const Command& command : commands) validateCommand(*this, command);
  for (const Variant& variant : variants) validateVariant(*this, variant);
  for (const Sweep& sweep : sweeps) validateSweep(*this, sweep);
  for (const auto& [model, chosen] : settings) validateSettings(requireModel(model), chosen);
  for (const OutsideScores& scores : outside) {
    validateName(*this, scores.name, true);
    requireWithin({scores.dataset}, 0, static_cast<int>(data.size()) - 1, "An outside model's dataset");
  }
}

}  // namespace asnmf
