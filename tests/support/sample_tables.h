#pragma once

#include "core/figures/table.h"

namespace asnmf::test {

// Made-up scores of models, under a span for each dataset. Every number is different.
inline Table mainTable(int models, int datasets, int measures) {
  const QStringList names = {"RP3β", "WMF λ±1", "a@b & 50%", "EASE‡ (sparse)", "AS-NMF −graph", "BPR†"};
  Table table{.name = "table-main",
              .title = "Accuracy on full ranking",
              .note = "Best in bold, second underlined. † Worse than RP3β, p < 0.05; ‡ better.",
              .columns = {"Model"}};
  for (int dataset = 0; dataset < datasets; ++dataset) {
    table.spans.push_back(
        {QString("Films & co_%1").arg(dataset), static_cast<int>(table.columns.size()), measures});
    for (int measure = 0; measure < measures; ++measure)
      table.columns << QString(measure % 2 == 0 ? "Recall@%1" : "NDCG@%1").arg(10 + measure / 2 * 10);
  }
  for (int model = 0; model < models; ++model) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{names[model % names.size()]});
    for (int column = 1; column < table.columns.size(); ++column) {
      const double value = (4500 - 100 * model + column) / 1e4;
      row.push_back({.text = QString::number(value, 'f', 4),
                     .number = value,
                     .mark = model == 2                  ? "†"
                             : model == 3 && column == 1 ? "†‡"
                                                         : "",
                     .bold = model == 0,
                     .underlined = model == 1});
    }
  }
  return table;
}

}  // namespace asnmf::test
