#include "core/data/pair_order.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/random.h"
#include "core/data/row_rules.h"

namespace asnmf {
namespace {

struct Place {
  std::int64_t time = 0;
  std::int32_t nanoseconds = 0;
  std::uint64_t hash = 0;

  auto operator<=>(const Place&) const = default;
};

template <class Take>
void forEachPlace(const PairOrder& order, Index user, const Take& take) {
  const std::uint64_t userKey = keyOf(order.seed, purpose("split"), order.userKeys[user]);
  for (std::int64_t entry = order.pairs.offsets[user]; entry < order.pairs.offsets[user + 1]; ++entry) {
    take(entry, Place{order.times.empty() ? 0 : order.times[entry],
                      order.nanoseconds.empty() ? 0 : order.nanoseconds[entry],
                      keyOf(userKey, order.itemKeys[order.pairs.indices[entry]])});
  }
}

void appendPlaces(const PairOrder& order, Index user, std::vector<Place>& places) {
  forEachPlace(order, user, [&](std::int64_t entry, const Place& place) {
    if ((order.counts.empty() || order.counts[entry] != 0) && (places.empty() || places.back() != place))
      places.push_back(place);
  });
}

std::int64_t roundedDown(Share cut, std::int64_t count) {
  return count * cut.part / cut.whole;
}

std::int64_t roundedInside(Share cut, std::int64_t count) {
  const std::int64_t roundedHalfUp = (2 * count * cut.part + cut.whole) / (2 * cut.whole);
  return std::max<std::int64_t>(1, std::min(roundedHalfUp, count - 1));
}

// The last place before each cut.
std::vector<Place> findCuts(std::vector<Place>& places, CountBefore countBefore,
                            std::span<const Share> cuts) {
  std::vector<Place> lasts(cuts.size(), {std::numeric_limits<std::int64_t>::min()});
  auto first = places.begin();
  for (std::size_t cut = 0; cut < cuts.size() && !places.empty(); ++cut) {
    const std::int64_t count = countBefore(cuts[cut], std::ssize(places));
    if (count == 0) continue;
    const auto last = places.begin() + (count - 1);
    std::nth_element(std::exchange(first, last), last, places.end());
    lasts[cut] = *last;
  }
  return lasts;
}

// Moves a cut within a crowded moment to its nearer end, but leaves a moment on each side if there are two.
Place besideCrowdedMoment(Place last, const std::vector<Place>& places, std::int64_t rows) {
  std::int64_t earlier = 0;
  std::int64_t tied = 0;
  std::int64_t tiedBeforeCut = 0;
  for (const Place& place : places) {
    const bool isTied = place.time == last.time && place.nanoseconds == last.nanoseconds;
    tied += isTied ? 1 : 0;
    if (place <= last) ++(isTied ? tiedBeforeCut : earlier);
  }
  if (!isCrowdedMoment(tied, rows)) return last;
  const bool isLastMoment = earlier + tied == std::ssize(places);
  if (earlier > 0 && (isLastMoment || 2 * tiedBeforeCut < tied)) --last.nanoseconds;
  last.hash = std::numeric_limits<std::uint64_t>::max();
  return last;
}

std::uint8_t partAt(const Place& place, const std::vector<Place>& lasts) {
  return static_cast<std::uint8_t>(
      std::ranges::count_if(lasts, [&](const Place& last) { return last < place; }));
}

void setParts(const PairOrder& order, Index user, const std::vector<Place>& lasts, PairParts& parts) {
  forEachPlace(order, user,
               [&](std::int64_t entry, const Place& place) { parts[entry] = partAt(place, lasts); });
}

}  // namespace

PairParts cutAllPairs(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  std::vector<Place> places;
  places.reserve(order.pairs.entries());
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    appendPlaces(order, user, places);
  }
  std::vector<Place> lasts = findCuts(places, roundedDown, cuts);
  if (!order.times.empty()) {
    for (Place& last : lasts) last = besideCrowdedMoment(last, places, order.pairs.entries());
  }
  PairParts parts(order.pairs.entries());
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    setParts(order, user, lasts, parts);
  }
  return parts;
}

PairParts cutEachUser(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  return cutEachUserBy(roundedInside, order, cuts, progress);
}

PairParts cutEachUserBy(CountBefore countBefore, const PairOrder& order, std::span<const Share> cuts,
                        const Progress& progress) {
  PairParts parts(order.pairs.entries());
  std::vector<Place> places;
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    places.clear();
    appendPlaces(order, user, places);
    setParts(order, user, findCuts(places, countBefore, cuts), parts);
  }
  return parts;
}

PairParts cutUsers(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  const auto placeOf = [&](Index user) {
    return Place{0, 0, keyOf(order.seed, purpose("new users"), order.userKeys[user])};
  };
  std::vector<Place> users;
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    std::vector<Place> own;
    appendPlaces(order, user, own);
    if (!own.empty()) users.push_back(placeOf(user));
  }
  const std::vector<Place> lasts = findCuts(users, roundedDown, cuts);
  PairParts parts;
  for (Index user = 0; user < order.pairs.rows(); ++user)
    parts.resize(order.pairs.offsets[user + 1], partAt(placeOf(user), lasts));
  return parts;
}

}  // namespace asnmf
