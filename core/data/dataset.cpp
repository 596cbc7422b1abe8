#include "core/data/dataset.h"

#include <QRegularExpression>

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "core/base/byte_search.h"
#include "core/base/random.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

bool hasCrowdedMoment(std::span<const std::int64_t> times) {
  // Only the times of full buckets are counted one by one.
  constexpr int kBucketBits = 16;
  const auto bucketOf = [](std::int64_t time) {
    return (static_cast<std::uint64_t>(time) * 0x9E3779B97F4A7C15) >> (64 - kBucketBits);
  };
  std::vector<std::int64_t> buckets(1 << kBucketBits);
  for (const std::int64_t time : times) ++buckets[bucketOf(time)];
  std::unordered_map<std::int64_t, std::int64_t> rowsAt;
  return std::ranges::any_of(times, [&](std::int64_t time) {
    return isCrowdedMoment(buckets[bucketOf(time)], std::ssize(times)) && time != kNoTime &&
           isCrowdedMoment(++rowsAt[time], std::ssize(times));
  });
}

}  // namespace

QString asFlag(const OptionValue& option) {
  static const QRegularExpression safeInShell(R"(^[\w.,:/=+-]+$)");
  QString value = option.value.value_or(QString());
  if (value.isEmpty()) return "--" + option.name;
  if (!safeInShell.match(value).hasMatch()) value = "'" + value.replace("'", R"('\'')") + "'";
  return "--" + option.name + ' ' + value;
}

bool Answer::isComplete() const {
  return std::ranges::all_of(options, [](const OptionValue& option) { return option.value.has_value(); });
}

QString Question::text(const OptionWording& wording) const {
  QStringList sentences{cause};
  for (auto answer = answers.begin(); answer != answers.end();) {
    const Answer& first = *answer;
    QStringList choices;
    for (; answer != answers.end() && answer->before == first.before && answer->after == first.after;
         ++answer) {
      QStringList words;
      for (const OptionValue& option : answer->options) words << wording(option);
      choices << words.join(answer->isComplete() ? " " : " and ");
    }
    sentences << (first.before + ' ' + joinWithOr(choices) + first.after).trimmed();
  }
  return sentences.join(' ').trimmed();
}

std::int64_t Dataset::interactions() const {
  return countByte({reinterpret_cast<const char*>(isInteraction.data()), isInteraction.size()}, 1);
}

QString Dataset::itemLabel(Index item) const {
  return titles.isEmpty() || titles[item].isEmpty() ? items.text(item) : titles[item];
}

DatasetPtr share(Dataset dataset) {
  std::uint64_t hash = 0;
  const auto add = [&hash](const auto& array) {
    hash = XXH3_64bits_withSeed(array.data(), array.size() * sizeof(array[0]), hash);
  };
  add(dataset.users.keys());
  add(dataset.items.keys());
  add(dataset.pairs.offsets);
  add(dataset.pairs.indices);
  add(dataset.pairs.values);
  add(dataset.isInteraction);
  add(dataset.inTestFile);
  add(dataset.times);
  if (!dataset.inValidationFile.empty()) add(dataset.inValidationFile);
  dataset.contentHash = hash;

  if (!dataset.times.empty() && (dataset.unmerged || !dataset.nanoseconds.empty())) {
    const RowRules& rules = dataset.rules;
    hash = keyOf(dataset.unmerged ? dataset.unmerged->contentHash : hash, rules.merge,
                 rules.minValue.has_value(), std::bit_cast<std::uint64_t>(rules.minValue.value_or(0)),
                 rules.minPerUser, rules.minPerItem);
    add(dataset.rows().nanoseconds);
    dataset.eventsHash = hash;
  }
  if (hasCrowdedMoment(dataset.rows().times))
    dataset.eventsHash = keyOf(dataset.eventsHash, purpose("moments"));
  return std::make_shared<const Dataset>(std::move(dataset));
}

}  // namespace asnmf
