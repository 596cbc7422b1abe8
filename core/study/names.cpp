#include "core/study/names.h"

namespace asnmf {

std::span<const TaskInfo> namesFor(Task) {
  return allTasks();
}

std::span<const SplitInfo> namesFor(SplitKind) {
  return allSplits();
}

std::span<const Named<ColdItems>> namesFor(ColdItems) {
  static constexpr Named<ColdItems> kNames[]{{ColdItems::Missed, "missed", "Count as misses"},
                                             {ColdItems::Scored, "scored", "Score as version 1.0 did"}};
  return kNames;
}

std::span<const Named<Seen>> namesFor(Seen) {
  static constexpr Named<Seen> kNames[]{{Seen::Excluded, "excluded", "Excluded"},
                                        {Seen::Allowed, "allowed", "Allowed"}};
  return kNames;
}

std::span<const Named<Protocol>> namesFor(Protocol) {
  static constexpr Named<Protocol> kNames[]{
      {Protocol::Sampled, "sampled", "sampled"},
      {Protocol::Full, "full", "full ranking"},
      {Protocol::FullShared, "full-shared", "full-shared"},
      {Protocol::Ratings, "ratings", "all test ratings"},
  };
  return kNames;
}

std::span<const MetricInfo> namesFor(Metric) {
  return allMetrics();
}

std::span<const Named<TrainedOn>> namesFor(TrainedOn) {
  static constexpr Named<TrainedOn> kNames[]{{TrainedOn::Split, "split", "The training part"},
                                             {TrainedOn::AllData, "all", "All the data"},
                                             {TrainedOn::Items, "items", "A share of the items"}};
  return kNames;
}

std::span<const Named<LineKind>> namesFor(LineKind) {
  static constexpr Named<LineKind> kNames[]{
      {LineKind::BoundAndCertificate, "bound-and-certificate", "Bound and certificate"},
      {LineKind::Certificate, "certificate", "Certificate"},
      {LineKind::BoundFixed, "bound-fixed", "Bound, U fixed (Theorem 4)"},
      {LineKind::BoundUpdated, "bound-updated", "Bound, U updated (Theorem 6)"},
      {LineKind::BetaFixed, "beta-fixed", "β, U fixed (Theorem 3)"},
      {LineKind::BetaUpdated, "beta-updated", "β, U updated (Theorem 5)"},
      {LineKind::Churn, "churn", "Churn"},
      {LineKind::SeedChurn, "seed-churn", "Seed churn"},
      {LineKind::None, "none", "None"},
  };
  return kNames;
}

std::span<const Named<Refit>> namesFor(Refit) {
  static constexpr Named<Refit> kNames[]{{Refit::Reduced, "churn", "Churn"},
                                         {Refit::Reseeded, "seed_churn", "Seed churn"}};
  return kNames;
}

std::span<const Named<Loss>> namesFor(Loss) {
  static constexpr Named<Loss> kNames[]{{Loss::Squared, "squared", "Squared"},
                                        {Loss::KullbackLeibler, "kl", "Kullback-Leibler"}};
  return kNames;
}

QString rankText(int rank) {
  return rank == kAutoRank ? "auto" : QString::number(rank);
}

QString metricLabel(const Measure& measure) {
  return labelOf(measure.metric) + (measure.k > 0 ? '@' + QString::number(measure.k) : QString());
}

QString measureName(const Measure& measure) {
  const char* prefix = measure.protocol == Protocol::Sampled      ? "Sampled "
                       : measure.protocol == Protocol::FullShared ? "Shared-test "
                                                                  : "";
  return prefix + metricLabel(measure) + (measure.k == 0 && infoOf(measure.metric).hasK() ? "@K" : "");
}

QString measureLabel(const Measure& measure) {
  return metricLabel(measure) + ", " + labelOf(measure.protocol);
}

}  // namespace asnmf
