#include "app/study_arguments.h"
#include "core/base/text.h"
#include "core/report/study/study_report.h"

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

void StudyArguments::addAnalysisOptions() {
  View& view = document.view;
  const auto addLate = [&](const char* name, const char* valueName, const char* help, auto edit) {
    return add(name, valueName, help, edit, Stage::WithData);
  };
  command.option_defaults()->group("Tables and analyses");
  addLate("--focus", "NAME", "The model that the tables are about (default: your own, if there is one)",
          [&](const QString& text) { view.focus = requireShown(document, text); });
  addLate("--table-metrics", "METRIC@K,…",
          "The main table's columns (default recall and ndcg at the first two K); without @K, at each K",
          [&](const QString& text) { view.table.measures = parseMeasures(document.study, text); });
  add("--decimals", "N", "The main table's decimals (default 4)", view.table.decimals);
  addSwitch("--intervals", "Show 95% intervals in the main table", view.table.intervals);
  addLate("--order", "NAME,…", "The models that come first in tables and figures",
          [&](const QString& text) { view.order = parseModelList(document, text); });
  addLate("--leave-out", "NAME,…", "Models that the main table leaves out",
          [&](const QString& text) { view.table.leftOut = parseModelList(document, text); });
  addLate("--colour", "NAME=#RRGGBB", "A model's colour; may be repeated", [&](const QString& text) {
    view.colours[requireShown(document, text.section('=', 0, -2))] = text.section('=', -1);
  })->take_all();
  addLate(
      "--analyse", "METRIC@K",
      "What the differences, groups, times and sweeps show (default: --metric, or ndcg, under full ranking)",
      [&](const QString& text) { view.analysed = parseMeasures(document.study, text).front(); });
  addSwitch("--time-fits", "Fit each model once more, alone, to draw accuracy against training time",
            document.study.timesFits);
  addSwitch("--per-user", "Also write every user's scores to per-user.csv", view.perUserFile);
  command.option_defaults()->group("Options");
}

void StudyArguments::addFigureOptions() {
  View& view = document.view;
  command.option_defaults()->group("Figures");
  if (!takesMatrix_) {
    add("--protocol", "sampled|full", "The protocol that is drawn (default full; the paper's is sampled)",
        [&](const QString& text) {
          const auto protocol = parseName<Protocol>(text, "protocol");
          if (protocol == Protocol::Ratings) throw Error("--protocol is for ranking. Use --task ratings.");
          view.protocol = protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full;
        });
    add("--metric", "NAME",
        "What the charts show: " + metricChoices() + " (default: hr against rate and ndcg against K)",
        [&](const QString& text) { view.metric = view.kMetric = parseName<Metric>(text, "metric"); });
    add("--chart-k", "K", "The K of the bars against rate (default 10)", view.k);
  }
  add("--line", "NAME",
      QString("bound-and-certificate (default), certificate, bound-fixed, bound-updated, beta-fixed, "
              "beta-updated%1 or none")
          .arg(takesMatrix_ ? "" : ", churn, seed-churn"),
      view.line);
  add("--norm-x", "R", "Draw the line for this what-if R", view.whatIf.normX);
  add("--norm-u", "U", "Draw the line for this what-if ‖U‖", view.whatIf.normU);
  add("--delta", "D", "The chance that a bound or certificate fails (default 0.05)", view.whatIf.delta);
  add("--width", "MM", "Figure width in millimetres (default 160)", view.style.widthMm);
  add("--height", "MM", "Figure height in millimetres (default 90)", view.style.heightMm);
  add("--font-size", "POINTS", "Text size (default 8)", view.style.fontPoints);
  add("--dpi", "N", "PNG resolution (default 300)", view.style.dpi);
  const auto addTitle = [&](const char* name, const char* help, FigureText part) {
    const auto edit = [this, part](const QString& text) {
      retitle(document, part, text.section('=', 0, 0), text.section('=', 1));
    };
    add(name, "FIGURE=TEXT", help, edit, takesMatrix_ ? Stage::WithResults : Stage::WithData)->take_all();
  };
  addTitle("--title",
           takesMatrix_ ? "A figure's title, as in parts=Limbs; may be repeated"
                        : "A figure's title, as in differences=Gains; may be repeated",
           FigureText::Title);
  addTitle("--x-title", "The title of its x axis", FigureText::XAxis);
  addTitle("--y-title", "The title of its y axis", FigureText::YAxis);
  add("--font", "FAMILY", "The figures' font", view.style.fontFamily);
  addSwitch("--hatch", "Hatch the bars, for greyscale print", view.style.hatched);
  addSwitch("--value-labels", "Write each bar's value", view.style.valueLabels);
  addSwitch("--no-headings", "Leave the title out of the figures, for a paper whose captions replace it",
            view.style.headings, false);
  command.option_defaults()->group("Options");
}

}  // namespace asnmf
