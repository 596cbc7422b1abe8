#pragma once

#include <QStringList>

#include <span>

#include "core/base/error.h"
#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/study/study.h"

namespace asnmf {

// What is drawn over the bars.
enum class LineKind {
  BoundAndCertificate,
  Certificate,
  BoundFixed,
  BoundUpdated,
  BetaFixed,
  BetaUpdated,
  Churn,
  SeedChurn,
  None
};

template <class Enum>
struct Named {
  Enum value;
  const char* name;   // In files and on the command line; never changes.
  const char* label;  // For people.
};

// The argument only selects the type.
std::span<const TaskInfo> namesFor(Task);
std::span<const SplitInfo> namesFor(SplitKind);
std::span<const Named<ColdItems>> namesFor(ColdItems);
std::span<const Named<Seen>> namesFor(Seen);
std::span<const Named<Protocol>> namesFor(Protocol);
std::span<const MetricInfo> namesFor(Metric);
std::span<const Named<TrainedOn>> namesFor(TrainedOn);
std::span<const Named<LineKind>> namesFor(LineKind);
std::span<const Named<Refit>> namesFor(Refit);
std::span<const Named<Loss>> namesFor(Loss);

// Each list is in the order of its enumeration.
template <class Enum>
QString nameOf(Enum value) {
  return namesFor(value)[static_cast<std::size_t>(value)].name;
}

template <class Enum>
QString labelOf(Enum value) {
  return namesFor(value)[static_cast<std::size_t>(value)].label;
}

// `what` is for the message, such as "split".
template <class Enum>
Enum parseName(const QString& name, const QString& what) {
  QStringList known;
  for (const auto& entry : namesFor(Enum{})) {
    if (name == entry.name) return entry.value;
    known.append(entry.name);
  }
  throw Error(QString("There is no %1 called \"%2\". Choose from %3.").arg(what, name, known.join(", ")));
}

// 64, or auto
QString rankText(int rank);
// NDCG@10
QString metricLabel(const Measure& measure);
// A name for each value: NDCG@10, Sampled NDCG@10, Shared-test NDCG@10. Without a K it ends in @K.
QString measureName(const Measure& measure);
// NDCG@10, full ranking
QString measureLabel(const Measure& measure);

}  // namespace asnmf
