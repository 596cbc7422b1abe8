#include "core/data/synthetic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/random.h"

namespace asnmf {
namespace {

constexpr std::array kGenres{"Space",  "Mystery", "Romance", "Western", "Comedy",  "Horror",
                             "Nature", "History", "Music",   "Sport",   "Fantasy", "Crime"};
constexpr std::int64_t kFirstTime = 1'577'836'800'000;  // 2020-01-01
constexpr double kYear = 365 * 86'400'000.0;

// Item i belongs to group i mod groups, and is the more popular the smaller i is.
Index drawItem(const SyntheticSpec& spec, int group, Random& random) {
  const Index members = (spec.items - group + spec.groups - 1) / spec.groups;
  return group + spec.groups * static_cast<Index>(members * std::pow(random.uniform(), 1.8));
}

float drawRating(const SyntheticSpec& spec, Index item, bool favoured, double generosity, Random& random) {
  if (spec.structureless) return static_cast<float>(1 + random.below(5));
  const double quality = Random(keyOf(spec.seed, purpose("quality"), item)).uniform() - 0.5;
  const double noise = random.uniform() + random.uniform() - 1;
  return static_cast<float>(
      std::clamp(std::round((favoured ? 3.9 : 2.3) + 1.5 * quality + generosity + noise), 1.0, 5.0));
}

void addUser(const SyntheticSpec& spec, Index user, Dataset& dataset) {
  Random random(keyOf(spec.seed, purpose("synthetic user"), user));
  const int groups = std::min(spec.groups, spec.items);
  const std::array tastes{random.below(groups), random.below(groups)};
  const double generosity = random.uniform() - 0.5;
  // 0.4 of the mean plus an exponential tail.
  const double activity = spec.meanInteractions * (0.4 - 0.6 * std::log(1 - random.uniform()));
  const int wanted = std::clamp(static_cast<int>(activity), 1, std::max(1, spec.items / 2));

  std::map<Index, float> ratings;
  while (std::ssize(ratings) < wanted) {
    // The limit on tries matters only to a user who has used up their favourite groups.
    for (int tries = 0;; ++tries) {
      const bool anyGroup = tries > 20 || (tries == 0 && random.uniform() < spec.noise);
      const int group = anyGroup ? random.below(groups) : tastes[random.uniform() < 0.65 ? 0 : 1];
      const Index item = spec.structureless ? random.below(spec.items) : drawItem(spec, group, random);
      const bool favoured = group == tastes[0] || group == tastes[1];
      if (ratings.emplace(item, drawRating(spec, item, favoured, generosity, random)).second) break;
    }
  }
  for (const auto& [item, rating] : ratings) {
    dataset.pairs.append(item, rating);
    dataset.times.push_back(kFirstTime + static_cast<std::int64_t>(random.uniform() * kYear));
  }
  dataset.pairs.endRow();
}

}  // namespace

DatasetPtr makeSynthetic(const SyntheticSpec& spec) {
  Dataset dataset;
  dataset.name = "synthetic-sample";
  dataset.synthetic = true;
  dataset.hasValues = true;
  dataset.users = IdTable::numbered(spec.users);
  dataset.items = IdTable::numbered(spec.items);
  dataset.pairs.columns = spec.items;
  for (Index item = 0; item < spec.items; ++item) {
    const int group = item % spec.groups;
    const QString genre = group < std::ssize(kGenres) ? kGenres[group] : QString("Group %1").arg(group + 1);
    dataset.titles.append(QString("%1 film %2").arg(genre).arg(item / spec.groups + 1));
  }
  for (Index user = 0; user < spec.users; ++user) addUser(spec, user, dataset);
  dataset.isInteraction.assign(dataset.pairs.entries(), 1);
  dataset.summary.format = "synthetic, generated from a seed";
  dataset.summary.rowsRead = dataset.pairs.entries();
  return share(std::move(dataset));
}

}  // namespace asnmf
