#pragma once

#include <QWidget>

#include "core/running/score_files.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// As findOutsideModel() takes them.
struct OutsideRequest {
  QString name = {};
  QString pattern = {};
  bool topLists = false;
  std::optional<int> dataset = {};
};

inline constexpr const char* kCheckingScores = "check scores";

// Finds and checks the files in a job, asks before any scores are replaced, and adds them. Either `report` or
// `refuse` then gets a sentence.
using OnSentence = std::function<void(const QString&)>;
void addOutsideModel(Workspace& workspace, QWidget* parent, const OutsideRequest& request,
                     const OnSentence& report, const OnSentence& refuse);

// Whether it, or a folder in it, has a file that is named after a split.
bool looksLikeScoreFolder(const QString& path);
// Adds the folder's model in one step. If that fails, the dialog for score files opens and says why.
void addOutsideFolder(Workspace& workspace, QWidget* window, const QString& folder);

void askToRenameOutsideModel(Workspace& workspace, QWidget* window, const QString& name);

}  // namespace asnmf
