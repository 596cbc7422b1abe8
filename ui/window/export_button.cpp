#include "ui/window/export_button.h"

#include <algorithm>

#include "core/figures/figure_data.h"
#include "core/report/analysis/analyses.h"
#include "ui/compare/compare_tab.h"
#include "ui/export/export_dialog.h"
#include "ui/export/figure_view.h"
#include "ui/report/slide.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

namespace asnmf {
namespace {

using Contents = std::vector<std::pair<const char*, const char*>>;

Table contentsTable(const QString& title, const QString& part, const Contents& contents,
                    const QString& note) {
  Table table{.name = title, .title = title, .note = note, .columns = {part, "Holds"}};
  for (const auto& [name, holds] : contents) table.rows.push_back({{name}, {holds}});
  return table;
}

std::vector<ExportChoice> choicesOnPage(const Document& document, const QWidget& page) {
  std::vector<ExportChoice> choices;
  const auto addTable = [&](const Table& table, const QString& label) {
    if (!table.rows.empty() && std::ranges::count(choices, table.name, &ExportChoice::name) == 0)
      choices.push_back({label.isEmpty() ? "Table" : label, table});
  };
  const bool isComparison = qobject_cast<const CompareTab*>(&page) != nullptr;
  if (isComparison) {
    const Sheet slide = slideOf(document, document.view.dataset);
    if (std::ranges::all_of(slide.panels, hasData)) choices.push_back({"Both charts on one slide", slide});
  }
  for (const FigureView* view : page.findChildren<FigureView*>()) {
    if (view->isVisible() && hasData(view->figure()))
      choices.push_back({view->figure().title, view->figure()});
  }
  if (isComparison) addTable(mainTable(document), "Main results");
  for (const TableView* view : page.findChildren<TableView*>()) {
    if (view->isVisible()) addTable(view->table(), view->table().title);
  }
  return choices;
}

std::vector<ExportChoice> exportChoices(const Workspace& workspace, FileActions& files, const QWidget& page) {
  std::vector<ExportChoice> choices = choicesOnPage(workspace.document(), page);
  const bool findsParts = workspace.study().findsParts();
  Contents sections{{"Summary", "What was found"},
                    {"Methods", "A text for your paper, written from the study's settings"},
                    {"References", "The works that it cites"}};
  const Contents written{
      {"report.pdf", "The report"},
      {"study.asnmf", "The study, to open or to run again"},
      {"figures", "Each figure as PDF, SVG, PNG, LaTeX and CSV"},
      {"references.bib", "The works that the report cites"},
      {"tables", "Each table as CSV, Markdown and LaTeX"},
      {"data", findsParts ? "The parts, weights, ranks and accuracy as CSV" : "Every result as CSV"}};
  if (!findsParts) {
    sections.insert(sections.begin() + 1, {{"Data", "Its size, and what was filtered or merged"},
                                           {"Results", "Every figure and table, and the settings used"}});
  }
  choices.push_back({"Report", contentsTable("The report, as one PDF", "Section", sections, {}),
                     [&files] { files.exportReport(); }});
  choices.push_back({"Everything",
                     contentsTable("Everything, in a new folder", "File or folder", written,
                                   "Nothing that exists is replaced."),
                     [&files] { files.exportEverything(); }});
  if (findsParts || !workspace.dataset() || !workspace.hasAllData()) return choices;
  choices.push_back(
      {"Splits",
       contentsTable(
           "The splits, to train your own model on", "Files",
           {{"train-….csv", "The pairs to train on, for each rate and repeat"},
            {"validation-….csv", "Those of them on which settings are chosen"},
            {"test-….csv", "The pairs that models are scored on"},
            {"negatives-….csv", "The other items of each user's sampled ranking"},
            {"items.csv", "The whole catalogue"}},
           "They go into a new folder. Add a model ▸ Your own scores takes what your model writes."),
       [&files] { files.exportSplits(); }});
  return choices;
}

}  // namespace

void showExportDialog(Workspace& workspace, FileActions& files, QWidget* page) {
  auto* dialog = new ExportDialog(exportChoices(workspace, files, *page), page->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  // The page's own refresher was connected first, and so has run before this one.
  (new Refresher(dialog, [&workspace, &files, dialog, page] {
    dialog->offer(exportChoices(workspace, files, *page));
  }))->follow(workspace);
  dialog->open();
}

QPushButton* makeExportButton(Workspace& workspace, FileActions& files, QTabWidget& tabs) {
  return primaryButton(
      "Export…", "Save or copy this page's figures and tables, the report or everything (Ctrl+E).",
      [&workspace, &files, &tabs] { showExportDialog(workspace, files, tabs.currentWidget()); });
}

}  // namespace asnmf
