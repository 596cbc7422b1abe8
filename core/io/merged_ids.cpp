#include "core/io/merged_ids.h"

#include <QHash>

#include "core/base/formula_guard.h"
#include "core/base/text.h"
#include "core/data/id_table.h"
#include "core/io/fields.h"
#include "core/io/import_question.h"
#include "core/io/sort_stoppably.h"

namespace asnmf {
namespace {

// pandas writes the id 17 as 17.0 when any id of its column is missing.
bool isWrittenAsFloats(const IdPool& pool) {
  for (Index index = 0; index < pool.size(); ++index) {
    if (!meansMissing(pool[index]) && !(isDigit(pool[index].front()) && pool[index].ends_with(".0")))
      return false;
  }
  return true;
}

// Ids that may not be what they seem. They stay as they are.
void noteOddIds(const std::vector<std::string>& ids, const QString& noun, Dataset& dataset,
                const Progress& progress) {
  const auto warn = [&](const QString& sentence) {
    dataset.summary.notes << sentence;
    dataset.warnings << sentence;
  };
  // Not 12e34, which is as likely a hexadecimal code.
  const auto isRounded = [](std::string_view id) {
    return id.find_first_of("eE") != id.npos && id.find_first_of("+.,") != id.npos && isNumber(id);
  };
  if (const auto rounded = std::ranges::find_if(ids, isRounded); rounded != ids.end()) {
    warn(QString("A spreadsheet seems to have rounded %1 ids such as %2, so that one may stand for several. "
                 "Export them again as text if you can.")
             .arg(noun, quotedField(*rounded)));
  }
  const auto isGarbled = [](std::string_view id) { return findC1Control(id) != id.npos; };
  if (const auto garbled = std::ranges::find_if(ids, isGarbled); garbled != ids.end()) {
    warn(QString("Some %1 ids, such as %2, hold control characters, so the encoding seems to be wrong.")
             .arg(noun, quotedField(*garbled)));
  }
  const auto hasWholeTwin = [&](std::string_view id) {
    return id.ends_with(".0") &&
           std::binary_search(ids.begin(), ids.end(), id.substr(0, id.size() - 2), idLess);
  };
  if (const auto twin = std::ranges::find_if(ids, hasWholeTwin); twin != ids.end()) {
    warn(QString("Ids are text, so %1s such as %2 and %3 were kept apart.")
             .arg(noun, quotedField(twin->substr(0, twin->size() - 2)), quotedField(*twin)));
  }
  QHash<QString, std::string_view> spellings;
  for (const std::string& id : ids) {
    progress.check();
    if (std::ranges::all_of(id, isDigit)) continue;
    std::string_view& first = spellings[toText(id).normalized(QString::NormalizationForm_KC).toCaseFolded()];
    if (!first.empty()) {
      dataset.summary.notes << QString("Ids are text, so %1s such as %2 and %3 were kept apart.")
                                   .arg(noun, quotedField(first), quotedField(id));
      return;
    }
    first = id;
  }
}

Question assumptionAbout(std::string_view id, bool isNoId, const QString& noun,
                         const ImportOptions& options) {
  if (isNoId) {
    return {QString("Took %1 among the %2 ids as no id.").arg(quotedField(id), noun),
            {{"To keep it, use", {{"missing", kNone}}}}};
  }
  return {QString("Kept %1 as one of the %2 ids.").arg(quotedField(id), noun),
          {{"If it means no id, use", {alsoMissing(options, toText(id))}}}};
}

// Whether its ids are as this program writes them: none is a bare formula.
bool isGuardedAgainstFormulas(const IdPool& pool) {
  for (Index index = 0; index < pool.size(); ++index) {
    const std::string_view id = pool[index];
    if (id.find_first_of("=+-@") == 0 && needsApostrophe(toText(id))) return false;
  }
  return true;
}

}  // namespace

MergedIds mergeIds(const std::vector<const IdPool*>& pools, const QString& noun, const ImportOptions& options,
                   Dataset& dataset, const Progress& progress) {
  struct Source {
    std::string id;
    Index* place;
  };
  MergedIds merged{{}, std::vector<std::vector<Index>>(pools.size())};
  std::vector<Source> sources;
  bool numeric = options.missing != kNone;
  // Otherwise a training file and its test file would share no id.
  const bool floatsDiffer = pools.size() == 2 && isWrittenAsFloats(*pools[0]) != isWrittenAsFloats(*pools[1]);
  if (floatsDiffer)
    dataset.summary.notes << QString("One file ends every %1 id with .0, which was dropped.").arg(noun);
  for (std::size_t file = 0; file < pools.size(); ++file) {
    const bool dropsPoint = floatsDiffer && isWrittenAsFloats(*pools[file]);
    // The plain reading keeps the apostrophes, since the splits of older studies depend on them.
    const bool dropsGuard = !options.acceptDoubts && isGuardedAgainstFormulas(*pools[file]);
    merged.places[file].assign(pools[file]->size(), kNoId);
    for (Index index = 0; index < pools[file]->size(); ++index) {
      progress.check();
      std::string_view id = (*pools[file])[index];
      if (dropsPoint && id.ends_with(".0")) id.remove_suffix(2);
      if (dropsGuard && id.starts_with('\'') && needsApostrophe(toText(id))) id.remove_prefix(1);
      numeric = numeric && (hasDigit(id) || meansMissing(id) || isFormulaError(id));
      sources.push_back({canonicalId(id), &merged.places[file][index]});
    }
  }
  sortStoppably(
      sources.begin(), sources.end(), [](const Source& a, const Source& b) { return idLess(a.id, b.id); },
      progress);
  std::string lastDoubtful;
  for (Source& source : sources) {
    // Among numbers and codes, NA is what R writes for no id. Among names it may be one.
    if ((meansMissing(source.id) || isFormulaError(source.id)) && options.missing != kNone) {
      const bool isNoId = numeric || isFormulaError(source.id);
      if (source.id != std::exchange(lastDoubtful, source.id))
        dataset.summary.assumptions.push_back(assumptionAbout(source.id, isNoId, noun, options));
      if (isNoId) continue;
    }
    if (merged.ids.empty() || merged.ids.back() != source.id) merged.ids.push_back(std::move(source.id));
    *source.place = static_cast<Index>(merged.ids.size()) - 1;
  }
  noteOddIds(merged.ids, noun, dataset, progress);
  return merged;
}

}  // namespace asnmf
