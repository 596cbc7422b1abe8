#pragma once

#include "core/study/results.h"
#include "core/study/view.h"

namespace asnmf {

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
  // Empty, or a sentence on results that come from several versions or instruction sets.
  QString mixedOrigins() const;

  // Records what is known of a dataset that was just loaded. Returns a sentence if that puts results out of
  // date.
  QString attach(int index, const Dataset& dataset);
  // Call after changing `study`.
  void alignResults();
  // Of all datasets. A request names its data, so they share one.
  ResultStore store() const;
  // The part of it that the study shows.
  ResultStore resultsInUse() const;
  // Merges them into the store, and aligns.
  void addResults(const ResultStore& added);
  // Keeps the store from growing without end.
  void trimStore();
  void removeDataset(int dataset);
  // Gives each dataset the name that the user chose, or its own. Those whose files would get one name, such
  // as a/ratings.csv and b/ratings.csv, are numbered.
  void nameDatasets();

  // A dataset's models in the user's order.
  QStringList shownModels(int dataset) const;
  // Of all datasets.
  QStringList shownModels() const;
  // The user's command or score files, if they have exactly one such model.
  QString onlyOwnModel() const;
  // The model that the tables are about: the user's choice, or else that one. May be empty.
  QString focus() const;
  QString colourOf(const QString& model) const;

  // The cells that the sliders point at.
  Group shownGroup() const { return {study.shownRate(), study.chartRank}; }
};

}  // namespace asnmf
