#include "ui/window/model_edits.h"

#include <algorithm>

namespace asnmf {

void renameModel(Study& study, View& view, const QString& name, const QString& newName) {
  if (name == newName) return;
  // Another case of its own name is free.
  if (name.compare(newName, Qt::CaseInsensitive) != 0) study.requireFreeName(newName);
  study.renameVariant(name, newName);
  for (OutsideScores& scores : study.outside) {
    if (scores.name == name) scores.name = newName;
  }
  if (view.focus == name) view.focus = newName;
  for (QStringList* names : {&view.order, &view.table.leftOut}) std::ranges::replace(*names, name, newName);
  if (view.colours.contains(name)) view.colours.insert(newName, view.colours.take(name));
}

void removeModel(Study& study, View& view, const QString& name) {
  study.removeVariant(name);
  std::erase_if(study.outside, [&](const OutsideScores& scores) { return scores.name == name; });
  if (view.focus == name) view.focus.clear();
  view.order.removeAll(name);
  view.table.leftOut.removeAll(name);
  view.colours.remove(name);
}

}  // namespace asnmf
