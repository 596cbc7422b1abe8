#include "core/io/building/merged_ids.h"

#include "core/base/formula_guard.h"
#include "core/data/id_table.h"
#include "core/io/building/sort_stoppably.h"
#include "core/io/fields/fields.h"
#include "core/io/fields/large_vector.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

// Whether every id is written as 17.0 is.
bool isWrittenAsFloats(const IdPool& pool) {
  for (Index index = 0; index < pool.size(); ++index) {
    if (!meansMissing(pool[index]) &&
        (!isDigit(pool[index].front()) || withoutPointZero(pool[index]) == pool[index]))
      return false;
  }
  return true;
}

// The first two ids that differ only in case, or in forms that Unicode takes as compatible.
std::optional<std::pair<std::string_view, std::string_view>> findAlikeIds(const std::vector<std::string>& ids,
                                                                          const Progress& progress) {
  IdPool spellings;
  std::vector<std::string_view> spelt;
  std::string folded;
  for (const std::string& id : ids) {
    progress.check();
    if (std::ranges::all_of(id, [](char c) { return isDigit(c); })) continue;
    folded = id;
    for (char& c : folded) c = static_cast<char>(c | (c >= 'A' && c <= 'Z' ? 0x20 : 0));
    if (!isAscii(id))
      folded = toText(id).normalized(QString::NormalizationForm_KC).toCaseFolded().toStdString();
    if (const Index known = spellings.add(folded); known < std::ssize(spelt)) return {{spelt[known], id}};
    spelt.emplace_back(id);
  }
  return std::nullopt;
}

// An id of one file. Its length and first bytes settle most comparisons without a look at the text.
struct IdSource {
  std::uint64_t prefix;
  std::uint32_t size;
  std::uint32_t number;  // Its position among the ids of all files.
};

std::uint64_t prefixOf(std::string_view text) {
  std::uint64_t prefix = 0;
  for (const unsigned char byte : text.substr(0, sizeof prefix)) prefix = prefix << 8 | byte;
  return prefix;
}

// The positions of the texts in the order of idLess.
std::vector<IdSource> sortIds(const std::vector<std::string>& ids, const Progress& progress) {
  // Ids often start alike, as in user_17.
  std::string_view shared = ids.empty() ? std::string_view() : ids[0];
  for (const std::string& id : ids) shared = {shared.begin(), std::ranges::mismatch(shared, id).in1};
  std::vector<IdSource> sources;
  reserveLarge(sources, ids.size());
  for (const std::string_view id : ids) {
    sources.push_back({prefixOf(id.substr(shared.size())), static_cast<std::uint32_t>(id.size()),
                       static_cast<std::uint32_t>(sources.size())});
  }
  sortStoppably(
      sources.begin(), sources.end(),
      [&](const IdSource& a, const IdSource& b) {
        if (a.size != b.size) return a.size < b.size;
        return a.prefix != b.prefix ? a.prefix < b.prefix : idLess(ids[a.number], ids[b.number]);
      },
      progress);
  return sources;
}

// Notes ids that seem rounded, garbled or spelt in two ways. They stay as they are.
void noteOddIds(const std::vector<std::string>& ids, const QString& noun, Dataset& dataset,
                const Progress& progress) {
  const auto warn = [&](const QString& sentence) {
    dataset.summary.notes << sentence;
    dataset.warnings << sentence;
  };
  // Not 12e34, which is as likely a hexadecimal code.
  const auto isRounded = [](std::string_view id) {
    return std::ranges::any_of(id, [](char c) { return c == '+' || c == '.' || c == ','; }) &&
           id.find_first_of("eE") != id.npos && isNumber(id);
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
  const auto keptApart = [&](std::string_view one, std::string_view other) {
    return QString("Ids are text, so %1s such as %2 and %3 were kept apart.")
        .arg(noun, quotedField(one), quotedField(other));
  };
  const auto hasWholeTwin = [&](std::string_view id) {
    return withoutPointZero(id) != id &&
           std::binary_search(ids.begin(), ids.end(), withoutPointZero(id), idLess);
  };
  if (const auto twin = std::ranges::find_if(ids, hasWholeTwin); twin != ids.end()) {
    warn(keptApart(withoutPointZero(*twin), *twin));
  }
  if (const auto alike = findAlikeIds(ids, progress)) {
    dataset.summary.notes << keptApart(alike->first, alike->second);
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
    if (id.substr(0, 1).find_first_of("=+-@") == 0 && needsApostrophe(toText(id))) return false;
  }
  return true;
}

}  // namespace

MergedIds mergeIds(const std::vector<const IdPool*>& pools, const QString& noun, const ImportOptions& options,
                   Dataset& dataset, const Progress& progress) {
  MergedIds merged{{}, std::vector<std::vector<Index>>(pools.size())};
  std::size_t count = 0;
  for (const IdPool* pool : pools) count += pool->size();
  std::vector<std::string> ids;
  reserveLarge(ids, count);
  reserveLarge(merged.ids, count);
  bool numeric = options.missing != kNone;
  // Unless the .0 is dropped, such files share no id.
  const auto asFloats =
      std::ranges::count_if(pools, [](const IdPool* pool) { return isWrittenAsFloats(*pool); });
  const bool floatsDiffer = asFloats > 0 && asFloats < std::ssize(pools);
  if (floatsDiffer)
    dataset.summary.notes << QString("One file ends every %1 id with .0, which was dropped.").arg(noun);
  for (const IdPool* pool : pools) {
    const bool dropsPoint = floatsDiffer && isWrittenAsFloats(*pool);
    // The plain reading keeps the apostrophes, since the splits of older studies depend on them.
    const bool dropsGuard = !options.acceptDoubts && isGuardedAgainstFormulas(*pool);
    for (Index index = 0; index < pool->size(); ++index) {
      progress.check();
      std::string_view id = (*pool)[index];
      if (dropsPoint) id = withoutPointZero(id);
      if (dropsGuard && id.starts_with('\'') && needsApostrophe(toText(id))) id.remove_prefix(1);
      numeric = numeric && (hasDigit(id) || meansMissing(id) || isFormulaError(id));
      ids.push_back(canonicalId(id));
    }
  }
  std::vector<Index> places(count, kNoId);
  std::string lastDoubtful;
  const std::vector<IdSource> sources = sortIds(ids, progress);
  for (std::size_t rank = 0; rank < count; ++rank) {
    progress.check();
    constexpr std::size_t kPrefetchDistance = 16;
    __builtin_prefetch(&ids[sources[std::min(rank + kPrefetchDistance, count - 1)].number]);
    const IdSource source = sources[rank];
    std::string& id = ids[source.number];
    // Among numbers and codes, NA is what R writes for no id. Among names it may be one.
    if ((meansMissing(id) || isFormulaError(id)) && options.missing != kNone) {
      const bool isNoId = numeric || isFormulaError(id);
      if (id != std::exchange(lastDoubtful, id))
        dataset.summary.assumptions.push_back(assumptionAbout(id, isNoId, noun, options));
      if (isNoId) continue;
    }
    if (merged.ids.empty() || merged.ids.back() != id) merged.ids.push_back(std::move(id));
    places[source.number] = static_cast<Index>(merged.ids.size()) - 1;
  }
  ids = std::vector<std::string>();
  auto place = places.begin();
  for (std::size_t file = 0; file < pools.size(); place += pools[file++]->size())
    merged.places[file].assign(place, place + pools[file]->size());
  noteOddIds(merged.ids, noun, dataset, progress);
  return merged;
}

}  // namespace asnmf
