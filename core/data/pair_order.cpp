#include "core/data/pair_order.h"

#include <algorithm>
#include <tuple>

#include "core/base/random.h"

namespace asnmf {
namespace {

// A sort key. The position only breaks ties between equal hashes.
struct Place {
  std::int64_t time;
  std::uint64_t hash;
  std::int64_t position;

  bool operator<(const Place& other) const {
    return std::tie(time, hash, position) < std::tie(other.time, other.hash, other.position);
  }
};

void appendPlaces(const PairOrder& order, Index user, std::vector<Place>& places) {
  const std::uint64_t userKey = keyOf(order.seed, purpose("split"), order.userKeys[user]);
  for (std::int64_t entry = order.pairs.offsets[user]; entry < order.pairs.offsets[user + 1]; ++entry) {
    if (!order.counts.empty() && order.counts[entry] == 0) continue;
    places.push_back({order.times.empty() ? 0 : order.times[entry],
                      keyOf(userKey, order.itemKeys[order.pairs.indices[entry]]), entry});
  }
}

std::int64_t roundedDown(Share cut, std::int64_t count) {
  return count * cut.part / cut.whole;
}

std::int64_t roundedInside(Share cut, std::int64_t count) {
  const std::int64_t roundedHalfUp = (2 * count * cut.part + cut.whole) / (2 * cut.whole);
  return std::max<std::int64_t>(1, std::min(roundedHalfUp, count - 1));
}

void cutPlaces(std::vector<Place>& places, CountBefore countBefore, std::span<const Share> cuts,
               PairParts& parts) {
  if (places.empty()) return;
  auto first = places.begin();
  for (std::size_t part = 0; part <= cuts.size(); ++part) {
    const auto end =
        part == cuts.size() ? places.end() : places.begin() + countBefore(cuts[part], std::ssize(places));
    std::nth_element(first, end, places.end());
    for (; first != end; ++first) parts[first->position] = static_cast<std::uint8_t>(part);
  }
}

}  // namespace

PairParts cutAllPairs(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  PairParts parts(order.pairs.entries(), kNotCounted);
  std::vector<Place> places;
  places.reserve(order.pairs.entries());
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    appendPlaces(order, user, places);
  }
  cutPlaces(places, roundedDown, cuts, parts);
  return parts;
}

PairParts cutEachUser(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  return cutEachUserBy(roundedInside, order, cuts, progress);
}

PairParts cutEachUserBy(CountBefore countBefore, const PairOrder& order, std::span<const Share> cuts,
                        const Progress& progress) {
  PairParts parts(order.pairs.entries(), kNotCounted);
  std::vector<Place> places;
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    places.clear();
    appendPlaces(order, user, places);
    cutPlaces(places, countBefore, cuts, parts);
  }
  return parts;
}

PairParts cutUsers(const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
  std::vector<Place> users;
  for (Index user = 0; user < order.pairs.rows(); ++user) {
    progress.check();
    std::vector<Place> own;
    appendPlaces(order, user, own);
    if (!own.empty())
      users.push_back({0, keyOf(order.seed, purpose("new users"), order.userKeys[user]), user});
  }
  std::vector<std::uint8_t> partOfUser(order.pairs.rows());
  cutPlaces(users, roundedDown, cuts, partOfUser);
  PairParts parts(order.pairs.entries(), kNotCounted);
  for (const Place& user : users) {
    std::vector<Place> own;
    appendPlaces(order, static_cast<Index>(user.position), own);
    for (const Place& pair : own) parts[pair.position] = partOfUser[user.position];
  }
  return parts;
}

}  // namespace asnmf
