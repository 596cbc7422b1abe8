#include "core/bounds/list_churn.h"

#include <QtEndian>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"

namespace asnmf {
namespace {

// Users are taken in batches of about this many list entries, so that a large K needs no more memory.
constexpr int kListEntriesABatch = 2'000'000;

// A list's items in ascending order, each with its position in the list.
using ListPositions = std::vector<std::pair<Index, int>>;

ListPositions positionsIn(std::span<const ScoredItem> list) {
  ListPositions positions;
  positions.reserve(list.size());
  for (int position = 0; const ScoredItem& entry : list) positions.emplace_back(entry.item, position++);
  std::ranges::sort(positions);
  return positions;
}

double shareChanged(const ListPositions& before, std::span<const ScoredItem> after, int length) {
  if (std::ssize(before) < length || std::ssize(after) < length) return NAN;
  const auto kept = std::ranges::count_if(after.first(length), [&](const ScoredItem& entry) {
    const auto found = std::ranges::lower_bound(before, std::pair(entry.item, 0));
    return found != before.end() && found->first == entry.item && found->second < length;
  });
  return 1 - static_cast<double>(kept) / length;
}

std::vector<TopListRequest> listsToCompare(const SparseMatrix& histories, const SparseMatrix& hidden,
                                           std::span<const Index> candidates, int longest) {
  std::vector<TopListRequest> requests;
  for (Index user = 0; user < histories.rows(); ++user) {
    const SparseRow leftOut = hidden.row(user);
    const auto isCandidate = [&](Index item) { return std::ranges::binary_search(candidates, item); };
    const auto offered = static_cast<int>(
        candidates.empty() ? histories.columns - leftOut.size()
                           : std::ssize(candidates) - std::ranges::count_if(leftOut.indices, isCandidate));
    if (!histories.row(user).empty() && offered > 0) requests.push_back({user, std::min(longest, offered)});
  }
  if (!requests.empty()) return requests;
  throw Error(
      "Every user has every item in training, so there are no recommendations whose churn could be "
      "measured.");
}

}  // namespace

std::vector<std::vector<double>> churnByUser(const Scorer& before, const Scorer& after,
                                             const SparseMatrix& histories, const SparseMatrix& hidden,
                                             std::span<const Index> candidates, const std::vector<int>& ks,
                                             const Progress& progress) {
  const int longest = std::min(std::ranges::max(ks), histories.columns);
  const std::vector<TopListRequest> requests = listsToCompare(histories, hidden, candidates, longest);
  std::vector shares(ks.size(), std::vector<double>(histories.rows(), NAN));
  const std::size_t batchSize = std::max(1, kListEntriesABatch / longest);
  for (std::size_t first = 0; first < requests.size(); first += batchSize) {
    const std::span batch(&requests[first], std::min(batchSize, requests.size() - first));
    std::vector<ListPositions> lists(batch.size());
    before.topLists(
        {batch, hidden, candidates},
        [&](std::size_t request, std::span<const ScoredItem> list) { lists[request] = positionsIn(list); },
        progress);
    after.topLists(
        {batch, hidden, candidates},
        [&](std::size_t request, std::span<const ScoredItem> list) {
          const auto [user, length] = batch[request];
          for (std::size_t j = 0; j < ks.size(); ++j)
            shares[j][user] = shareChanged(lists[request], list, std::min(ks[j], length));
        },
        progress);
  }
  return shares;
}

ListChurn ListChurn::of(const std::vector<double>& byUser) {
  ListChurn churn;
  for (const double share : byUser) {
    if (std::isnan(share)) continue;
    churn.mean += share;
    ++churn.users;
  }
  churn.mean /= churn.users;

  const std::size_t stride = (byUser.size() + kMostPairedUsers - 1) / kMostPairedUsers;
  std::vector<float> paired;
  for (std::size_t user = 0; user < byUser.size(); user += stride)
    paired.push_back(static_cast<float>(byUser[user]));
  QByteArray bytes(std::ssize(paired) * qsizetype{sizeof(float)}, 0);
  qToLittleEndian<float>(paired.data(), std::ssize(paired), bytes.data());
  churn.packed = qCompress(bytes);
  return churn;
}

std::vector<float> ListChurn::pairedUsers() const {
  if (packed.isEmpty()) return {};
  const QByteArray bytes = qUncompress(packed);
  std::vector<float> paired(bytes.size() / sizeof(float));
  qFromLittleEndian<float>(bytes.constData(), std::ssize(paired), paired.data());
  return paired;
}

}  // namespace asnmf
