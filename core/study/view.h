#pragma once

#include <QMap>

#include <map>

#include "core/bounds/bounds.h"
#include "core/figures/figure.h"
#include "core/study/names.h"

namespace asnmf {

inline constexpr int kMostDecimals = 6;

// What the main table shows.
struct TableChoices {
  std::vector<Measure> measures;  // Without any, the usual ones of the task.
  int decimals = 4;
  bool intervals = false;
  QStringList leftOut;  // Models.

  bool operator==(const TableChoices&) const = default;
};

// How the results are shown. Changing it retrains nothing.
struct View {
  int dataset = 0;
  Metric metric = Metric::HitRate;     // Of the chart against rate.
  Metric kMetric = Metric::Ndcg;       // Of the chart against K.
  Protocol protocol = Protocol::Full;  // Sampled or Full; against rate, Full is shown as full-shared.
  int k = 10;                          // Of the chart against rate.
  LineKind line = LineKind::BoundAndCertificate;
  WhatIf whatIf;
  std::optional<Measure> analysed;  // Of the differences, groups, times and sweeps.
  QString focus;                    // The model that the tables are about.
  QStringList order;                // Models that it leaves out follow those that it lists.
  QMap<QString, QString> colours;   // #RRGGBB by model.
  TableChoices table;
  bool perUserFile = false;  // Whether a folder of results gets per-user.csv.
  ExportStyle style;
  // Those that the user wrote, by figure name.
  QMap<QString, QString> titles;
  QMap<QString, QString> xTitles;
  QMap<QString, QString> yTitles;
  std::map<QString, QStringList> excludedItems;  // The ids that no list holds, by the dataset's own name.
  int sample = 0;                                // In a study of parts, the one that is shown as their sum.

  bool operator==(const View&) const = default;
};

}  // namespace asnmf
