#include "core/io/merged_ids.h"

#include <QHash>

#include "core/base/text.h"
#include "core/data/id_table.h"
#include "core/io/fields.h"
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
void noteOddIds(const std::vector<std::string>& ids, const QString& noun, QStringList& notes,
                const Progress& progress) {
  const auto isRounded = [](std::string_view id) { return id.find("E+") != id.npos && isNumber(id); };
  if (const auto rounded = std::ranges::find_if(ids, isRounded); rounded != ids.end()) {
    notes << QString(
                 "A spreadsheet seems to have rounded %1 ids such as %2, so that one may stand for several. "
                 "Export them again as text if you can.")
                 .arg(noun, quotedField(*rounded));
  }
  QHash<QString, std::string_view> spellings;
  for (const std::string& id : ids) {
    progress.check();
    if (std::ranges::all_of(id, isDigit)) continue;
    std::string_view& first = spellings[toText(id).normalized(QString::NormalizationForm_KC).toCaseFolded()];
    if (!first.empty()) {
      notes << QString("Ids are text, so %1s such as %2 and %3 were kept apart.")
                   .arg(noun, quotedField(first), quotedField(id));
      return;
    }
    first = id;
  }
}

}  // namespace

MergedIds mergeIds(const std::vector<const IdPool*>& pools, const QString& noun, const ImportOptions& options,
                   QStringList& notes, const Progress& progress) {
  struct Source {
    std::string id;
    Index* place;
  };
  MergedIds merged{{}, std::vector<std::vector<Index>>(pools.size())};
  std::vector<Source> sources;
  bool numeric = options.missing != kNone;
  // Otherwise a training file and its test file would share no id.
  const bool floatsDiffer = pools.size() == 2 && isWrittenAsFloats(*pools[0]) != isWrittenAsFloats(*pools[1]);
  if (floatsDiffer) notes << QString("One file ends every %1 id with .0, which was dropped.").arg(noun);
  for (std::size_t file = 0; file < pools.size(); ++file) {
    const bool dropsPoint = floatsDiffer && isWrittenAsFloats(*pools[file]);
    merged.places[file].assign(pools[file]->size(), kNoId);
    for (Index index = 0; index < pools[file]->size(); ++index) {
      progress.check();
      std::string_view id = (*pools[file])[index];
      if (dropsPoint && id.ends_with(".0")) id.remove_suffix(2);
      numeric = numeric && (hasDigit(id) || meansMissing(id));
      sources.push_back({canonicalId(id), &merged.places[file][index]});
    }
  }
  sortStoppably(
      sources.begin(), sources.end(), [](const Source& a, const Source& b) { return idLess(a.id, b.id); },
      progress);
  for (Source& source : sources) {
    // Among numbers and codes, NA is what R writes for no id. Among names it may be one.
    if (meansMissing(source.id) && options.missing != kNone) {
      notes << QString(numeric ? "Took %1 among the %2 ids as no id; --missing none keeps it."
                               : "Kept %1 as one of the %2 ids; if it means no id, name it with --missing.")
                   .arg(quotedField(source.id), noun);
      if (numeric) continue;
    }
    if (merged.ids.empty() || merged.ids.back() != source.id) merged.ids.push_back(std::move(source.id));
    *source.place = static_cast<Index>(merged.ids.size()) - 1;
  }
  noteOddIds(merged.ids, noun, notes, progress);
  return merged;
}

}  // namespace asnmf
