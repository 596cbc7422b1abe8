#pragma once

#include <QMap>

#include "core/report/figure.h"
#include "core/study/names.h"
#include "core/study/results.h"

namespace asnmf {

// How the results are shown. Changing it retrains nothing.
struct View {
  int dataset = 0;
  Metric metric = Metric::HitRate;        // Of the chart against rate.
  Protocol protocol = Protocol::Sampled;  // Sampled or Full; against rate, Full is shown as full-shared.
  int k = 10;                             // Of the chart against rate.
  LineKind line = LineKind::BoundFixed;
  WhatIf whatIf;
  ExportStyle style;
  QMap<QString, QString> titles;  // Those that the user wrote, by figure name.

  bool operator==(const View&) const = default;
};

// All that a study file holds.
struct Document {
  Study study;
  View view;
  std::vector<DatasetResults> results;             // Parallel to study.data.
  std::optional<MeasurementPlan> unfinished = {};  // What an interrupted command was measuring.

  // Throws Error, naming the first value that is out of range.
  void validate() const;
  // Throws Error, naming each model that failed and why.
  void requireNoFailure() const;
  // Records what is known of a dataset that was just loaded. True when it has changed since its results were
  // computed, which are then out of date.
  bool attach(int index, const Dataset& dataset);
  // Call after changing `study`.
  void alignResults();
  void removeDataset(int dataset);
  // Numbers datasets of one name, such as a/ratings.csv and b/ratings.csv, so that their rows and files
  // differ.
  void nameDatasetsApart();

  // The cells that the sliders point at.
  Group shownGroup() const { return {study.shownRate(), study.chartRank}; }
};

}  // namespace asnmf
