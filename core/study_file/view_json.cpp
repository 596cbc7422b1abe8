#include "core/study_file/view_json.h"

#include "core/base/json.h"
#include "core/study_file/request_json.h"

namespace asnmf {
namespace {

QJsonObject textsToJson(const QMap<QString, QString>& texts) {
  QJsonObject saved;
  for (auto entry = texts.begin(); entry != texts.end(); ++entry) saved[entry.key()] = entry.value();
  return saved;
}

QMap<QString, QString> textsIn(const QJsonObject& parent, const QString& name) {
  const QJsonObject saved = json::object(parent, name);
  QMap<QString, QString> texts;
  for (const QString& key : saved.keys()) texts[key] = json::text(saved, key);
  return texts;
}

QJsonObject tableChoicesToJson(const TableChoices& table) {
  return {
      {"measures", json::arrayOf(table.measures, [](const Measure& each) { return withMeasure({}, each); })},
      {"decimals", table.decimals},
      {"intervals", table.intervals},
      {"left_out", QJsonArray::fromStringList(table.leftOut)}};
}

TableChoices tableChoicesOf(const QJsonObject& saved) {
  return {json::list(saved, "measures", measureOf), json::integer(saved, "decimals"),
          json::flag(saved, "intervals"), json::texts(saved, "left_out")};
}

}  // namespace

QJsonObject toJson(const View& view) {
  QJsonObject saved{{"dataset", view.dataset},
                    {"metric", nameOf(view.metric)},
                    {"k_metric", nameOf(view.kMetric)},
                    {"protocol", nameOf(view.protocol)},
                    {"k", view.k},
                    {"line", nameOf(view.line)},
                    {"norm_x", json::orNull(view.whatIf.normX)},
                    {"norm_u", json::orNull(view.whatIf.normU)},
                    {"delta", view.whatIf.delta},
                    {"focus", view.focus},
                    {"order", QJsonArray::fromStringList(view.order)},
                    {"colours", textsToJson(view.colours)},
                    {"table", tableChoicesToJson(view.table)},
                    {"per_user_file", view.perUserFile},
                    {"width_mm", view.style.widthMm},
                    {"height_mm", view.style.heightMm},
                    {"dpi", view.style.dpi},
                    {"font_points", view.style.fontPoints},
                    {"hatched", view.style.hatched},
                    {"value_labels", view.style.valueLabels},
                    {"font", view.style.fontFamily},
                    {"headings", view.style.headings},
                    {"titles", textsToJson(view.titles)},
                    {"x_titles", textsToJson(view.xTitles)},
                    {"y_titles", textsToJson(view.yTitles)}};
  if (view.analysed) saved["analysed"] = withMeasure({}, *view.analysed);
  return saved;
}

View viewFromJson(const QJsonObject& saved) {
  return {
      .dataset = json::integer(saved, "dataset"),
      .metric = parseName<Metric>(json::text(saved, "metric"), "metric"),
      .kMetric = parseName<Metric>(json::text(saved, "k_metric"), "metric"),
      .protocol = parseName<Protocol>(json::text(saved, "protocol"), "protocol"),
      .k = json::integer(saved, "k"),
      .line = parseName<LineKind>(json::text(saved, "line"), "line"),
      .whatIf = {json::numberOrNull(saved, "norm_x"), json::numberOrNull(saved, "norm_u"),
                 json::number(saved, "delta")},
      .analysed = saved.contains("analysed") ? std::optional(measureOf(json::object(saved, "analysed")))
                                             : std::nullopt,
      .focus = json::text(saved, "focus"),
      .order = json::texts(saved, "order"),
      .colours = textsIn(saved, "colours"),
      .table = tableChoicesOf(json::object(saved, "table")),
      .perUserFile = json::flag(saved, "per_user_file"),
      .style = {json::number(saved, "width_mm"), json::number(saved, "height_mm"),
                json::integer(saved, "dpi"), json::number(saved, "font_points"), json::flag(saved, "hatched"),
                json::flag(saved, "value_labels"), json::text(saved, "font"), json::flag(saved, "headings")},
      .titles = textsIn(saved, "titles"),
      .xTitles = textsIn(saved, "x_titles"),
      .yTitles = textsIn(saved, "y_titles")};
}

}  // namespace asnmf
