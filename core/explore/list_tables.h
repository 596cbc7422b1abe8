#pragma once

#include "core/explore/top_lists.h"
#include "core/figures/table.h"

namespace asnmf {

// One list with its scores. A list of items also says what makes up each score: AS-NMF's factors, or under a
// model without factors the items of the history.
struct ExplainedList {
  Table table;
  QStringList reasons = {};  // A sentence a row.
  QStringList legend = {};   // The top items of every factor that the table names.
};

ExplainedList explainList(const Recommender& recommender, const TopList& list, const QString& title);
// Empty for a list without a loss.
QString lossSentence(const TopList& list);

// The latest first, or else the highest.
Table historyTable(const Recommender& recommender, Index user);

struct UserTables {
  Table history;
  Table sideBySide;      // A column a model, with the test hits marked.
  ExplainedList detail;  // Of the first model.
};

// `recommenders` are not empty, and were trained on the same data.
UserTables userTables(std::span<const Recommender> recommenders, Index user, const ListOptions& options,
                      const Progress& progress = {});

struct NewcomerTables {
  ExplainedList list;
  Table profile;  // The newcomer's factors. Has no columns unless the model is AS-NMF.
  QString loss = {};
};

NewcomerTables newcomerTables(const Recommender& recommender, IdKind newcomer, const KnownValues& known,
                              const ListOptions& options, const Progress& progress = {});

// The first rows of what writeAllLists writes.
Table firstListsTable(const Recommender& recommender, const ListOptions& options,
                      const Progress& progress = {});

}  // namespace asnmf
