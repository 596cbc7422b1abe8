#include "app/view_options.h"

#include "core/base/text.h"
#include "core/report/study/study_report.h"
#include "core/study/parse_options.h"

namespace asnmf {
namespace {

// Its name, given that or its label.
QString requireShown(const Document& document, const QString& name) {
  const QStringList models = document.shownModels();
  if (models.contains(name)) return name;
  for (const QString& model : models) {
    if (modelLabel(model) == name) return model;
  }
  throw Error(QString("The study has no model \"%1\". It has %2.").arg(name, joinWithAnd(models)));
}

QStringList parseModelList(const Document& document, const QString& list) {
  const QStringList shown = document.shownModels();
  QStringList models;
  for (QStringList pieces = list.split(','); !pieces.isEmpty();) {
    // A name may hold commas, so it takes as many pieces as make one.
    const auto nameIn = [&](qsizetype count) { return pieces.first(count).join(',').trimmed(); };
    qsizetype count = pieces.size();
    while (count > 1 && !shown.contains(nameIn(count))) --count;
    if (!nameIn(count).isEmpty()) models << requireShown(document, nameIn(count));
    pieces.remove(0, count);
  }
  return models;
}

// Those for ranking first.
QString metricChoices() {
  QStringList ranking;
  QStringList ratings;
  for (const MetricInfo& metric : allMetrics()) (metric.hasK() ? ranking : ratings) << metric.name;
  return joinWithOr(ranking + ratings);
}

}  // namespace

void addAnalysisOptions(StudyArguments& arguments) {
  const auto add = [&](const char* name, const char* valueName, const char* help,
                       const StudyArguments::Edit& edit) {
    return arguments.add(name, valueName, help, edit, StudyArguments::Stage::WithData)
        ->group("Tables and analyses");
  };
  const auto addSwitch = [&](const char* name, const char* help, const StudyArguments::Edit& edit) {
    arguments.addSwitch(name, help, edit)->group("Tables and analyses");
  };
  add("--focus", "NAME", "The model that the tables are about (default: your own, if there is one)",
      [](Document& document, const QString& value) { document.view.focus = requireShown(document, value); });
  add("--table-metrics", "METRIC@K,…",
      "The main table's columns (default recall and ndcg at the first two K); without @K, at each K",
      [](Document& document, const QString& value) {
        document.view.table.measures = parseMeasures(document.study, value);
      });
  add("--decimals", "N", "The main table's decimals (default 4)",
      [](Document& document, const QString& value) {
        document.view.table.decimals = parseWhole(value, "--decimals");
      });
  addSwitch("--intervals", "Show 95% intervals in the main table",
            [](Document& document, const QString&) { document.view.table.intervals = true; });
  add("--order", "NAME,…", "The models that come first in tables and figures",
      [](Document& document, const QString& value) {
        document.view.order = parseModelList(document, value);
      });
  add("--leave-out", "NAME,…", "Models that the main table leaves out",
      [](Document& document, const QString& value) {
        document.view.table.leftOut = parseModelList(document, value);
      });
  add("--colour", "NAME=#RRGGBB", "A model's colour; may be repeated",
      [](Document& document, const QString& value) {
        document.view.colours[requireShown(document, value.section('=', 0, -2))] = value.section('=', -1);
      })
      ->take_all();
  add("--analyse", "METRIC@K",
      "What the differences, groups, times and sweeps show (default: --metric, or ndcg, under full ranking)",
      [](Document& document, const QString& value) {
        document.view.analysed = parseMeasures(document.study, value).front();
      });
  addSwitch(
      "--time-fits", "Fit each model once more, alone, to draw accuracy against training time",
      [](Document& document, const QString&) {
        document.study.timesFits = true;
        for (DatasetResults& results : document.results)
          results.store.removeIf([](const Result& any) { return std::holds_alternative<FitTime>(any); });
      });
  addSwitch("--per-user", "Also write every user's scores to per-user.csv",
            [](Document& document, const QString&) { document.view.perUserFile = true; });
}

void addFigureOptions(StudyArguments& arguments) {
  const auto add = [&](const char* name, const char* valueName, const QString& help,
                       const std::function<void(View&, const QString&)>& edit) {
    arguments
        .add(name, valueName, help,
             [edit](Document& document, const QString& value) { edit(document.view, value); })
        ->group("Figures");
  };
  const auto addReal = [&](const char* name, const char* valueName, const char* help,
                           void (*set)(View&, double)) {
    add(name, valueName, help, [=](View& view, const QString& value) { set(view, parseReal(value, name)); });
  };
  add("--protocol", "sampled|full", "The protocol that is drawn (default sampled)",
      [](View& view, const QString& value) {
        const auto protocol = parseName<Protocol>(value, "protocol");
        if (protocol == Protocol::Ratings) throw Error("--protocol is for ranking. Use --task ratings.");
        view.protocol = protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full;
      });
  add("--metric", "NAME",
      "What the charts show: " + metricChoices() + " (default: hr against rate and ndcg against K)",
      [](View& view, const QString& value) {
        view.metric = view.kMetric = parseName<Metric>(value, "metric");
      });
  add("--chart-k", "K", "The K of the bars against rate (default 10)",
      [](View& view, const QString& value) { view.k = parseWhole(value, "--chart-k"); });
  add("--line", "NAME",
      "bound-and-certificate (default), certificate, bound-fixed, bound-updated, beta-fixed, beta-updated, "
      "churn, seed-churn or none",
      [](View& view, const QString& value) { view.line = parseName<LineKind>(value, "line"); });
  addReal("--norm-x", "R", "Draw the line for this what-if R",
          [](View& view, double value) { view.whatIf.normX = value; });
  addReal("--norm-u", "U", "Draw the line for this what-if ‖U‖",
          [](View& view, double value) { view.whatIf.normU = value; });
  addReal("--delta", "D", "The chance that a bound or certificate fails (default 0.05)",
          [](View& view, double value) { view.whatIf.delta = value; });
  addReal("--width", "MM", "Figure width in millimetres (default 160)",
          [](View& view, double value) { view.style.widthMm = value; });
  addReal("--height", "MM", "Figure height in millimetres (default 90)",
          [](View& view, double value) { view.style.heightMm = value; });
  addReal("--font-size", "POINTS", "Text size (default 8)",
          [](View& view, double value) { view.style.fontPoints = value; });
  add("--dpi", "N", "PNG resolution (default 300)",
      [](View& view, const QString& value) { view.style.dpi = parseWhole(value, "--dpi"); });
  const auto addTitle = [&](const char* name, const char* help, FigureText text) {
    const auto edit = [text](Document& document, const QString& value) {
      retitle(document, text, value.section('=', 0, 0), value.section('=', 1));
    };
    arguments.add(name, "FIGURE=TEXT", help, edit, StudyArguments::Stage::WithData)
        ->take_all()
        ->group("Figures");
  };
  addTitle("--title", "A figure's title, as in differences=Gains; may be repeated", FigureText::Title);
  addTitle("--x-title", "The title of its x axis", FigureText::XAxis);
  addTitle("--y-title", "The title of its y axis", FigureText::YAxis);
  add("--font", "FAMILY", "The figures' font",
      [](View& view, const QString& value) { view.style.fontFamily = value; });
  const auto addSwitch = [&](const char* name, const char* help, bool ExportStyle::*field, bool value) {
    arguments
        .addSwitch(name, help,
                   [=](Document& document, const QString&) { document.view.style.*field = value; })
        ->group("Figures");
  };
  addSwitch("--hatch", "Hatch the bars, for greyscale print", &ExportStyle::hatched, true);
  addSwitch("--value-labels", "Write each bar's value", &ExportStyle::valueLabels, true);
  addSwitch("--no-headings", "Leave the title out of the figures, for a paper whose captions replace it",
            &ExportStyle::headings, false);
}

}  // namespace asnmf
