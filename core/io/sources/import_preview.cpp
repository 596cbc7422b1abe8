#include "core/io/sources/import_preview.h"

#include <algorithm>

#include "core/io/fields/fields.h"
#include "core/io/formats/data_files.h"
#include "core/io/guessing/row_filter.h"
#include "core/io/guessing/table_plan.h"
#include "core/io/sources/benchmarks.h"
#include "core/io/streams/text_stream.h"

namespace asnmf {
namespace {

constexpr int kPreviewRows = 100;
constexpr int kPreviewColumns = 200;
constexpr int kPreviewCharacters = 500;

// Empty for what cannot be read as text. If that is a fault, opening the table names it.
QString rawTextOf(const Input& input, const ImportOptions& options, const Progress& progress) try {
  if (!input.parts.isEmpty()) return rawTextOf(input.child(input.parts[0]), options, progress);
  if (listMembers(input, progress)) return {};
  TextStream text(input, options, progress);
  QStringList lines = toText(text.read()).split('\n').mid(0, kPreviewRows);
  for (QString& line : lines) {
    if (line.size() > kPreviewCharacters) line = line.left(kPreviewCharacters) + "…";
  }
  return lines.join('\n');
} catch (const Error&) {
  return {};
}

QStringList commonValuesOf(SampleRows rows, int column) {
  constexpr qsizetype kOffered = 30;
  CellCounts cells;
  for (const SampleRow& row : rows) cells.add(row[column]);
  QStringList values;
  for (const Index text : cells.byFrequency()) {
    if (values.size() < kOffered && cells.texts[text].size() <= kPreviewCharacters)
      values << toText(cells.texts[text]);
  }
  return values;
}

ColumnUse useOf(const TablePlan& plan, int column) {
  for (const Role role : kRoles) {
    if (plan[role] == column) return static_cast<ColumnUse>(role);
  }
  if (plan.keptValues.contains(column)) return ColumnUse::Filter;
  if (column == plan.clockColumn) return ColumnUse::Clock;
  const bool isIgnored = column < std::ssize(plan.ignored) && plan.ignored[column];
  const bool hasCells = plan.isWide() || (plan.layout == Layout::Adjacency && plan[Role::Item] == kNoColumn);
  return hasCells && !isIgnored ? ColumnUse::Cells : ColumnUse::None;
}

void showTable(const TableSample& table, const TablePlan& plan, ImportPreview& preview) {
  const SampleRows body = table.rows().subspan(plan.firstRow);
  int width = plan.width();
  for (const SampleRow& row : body.first(std::min<std::size_t>(body.size(), kPreviewRows))) {
    width = std::max(width, row.size());
    QStringList& cells = preview.rows.emplace_back();
    for (int column = 0; column < std::min(row.size(), kPreviewColumns); ++column)
      cells << toText(row[column]).left(kPreviewCharacters);
    preview.lineNumbers << QString::number(row.line % kLinesPerPart);
  }
  for (int column = 0; column < std::min(width, kPreviewColumns); ++column) {
    preview.columns << (column < plan.width() ? toText(plan.names[column]).left(kPreviewCharacters)
                                              : QString());
    preview.uses << useOf(plan, column);
    preview.commonValues.push_back(commonValuesOf(body, column));
  }

  ImportOptions& settled = preview.settled;
  settled.skipLines = static_cast<int>(plan.linesAbove);
  settled.header = plan.hasHeader ? HeaderRow::Yes : HeaderRow::No;
  settled.layout = plan.layout;
  for (const Role role : kRoles) {
    if (plan[role] != kNoColumn) settled.*columnOptionOf(role) = QString::number(plan[role] + 1);
  }
}

}  // namespace

ImportPreview previewImport(const DataSource& source, const Progress& progress) {
  ImportPreview preview;
  std::optional<TableSample> table;
  TablePlan plan;
  try {
    preview.members = dataMembers(source.path, progress);
    const DataFiles files = findDataFiles(source.path, source.import.member, progress);
    if (!preview.members.isEmpty()) preview.settled.member = files.data.fileName();
    if (files.titles) preview.settled.titlesPath = files.titles->fileName();
    preview.rawText = rawTextOf(files.data, source.import, progress);
    table.emplace(files.data, source.import, progress);
    const TableTraits traits = table->traits();
    preview.isText = traits.isText;
    if (!traits.isText) preview.rawText.clear();
    preview.sheets = traits.sheets;
    preview.settled.sheet = traits.sheet;
    preview.settled.encoding = traits.encoding;
    preview.settled.separator = traits.separator;
    planTable(*table, source.import, plan);
  } catch (const ImportQuestion& asked) {
    for (const Answer& answer : asked.question().answers) {
      if (!table && answer.isComplete() && answer.options[0].name == "sheet")
        preview.sheets << answer.options[0].value.value_or("");
    }
    preview.isText = preview.isText && preview.sheets.isEmpty();
  } catch (const Error&) {
    preview.isHopeless =
        preview.members.size() < 2 && preview.sheets.size() < 2 && preview.rawText.trimmed().isEmpty();
  }
  if (table) showTable(*table, plan, preview);
  return preview;
}

bool isBenchmark(const QString& path, const Progress& progress) {
  try {
    const QString fileName = findDataFiles(path, {}, progress).data.fileName();
    return std::ranges::count(benchmarks(), fileName, &Benchmark::dataFile) > 0 &&
           recogniseBenchmark(fileName, *loadDataset({path, {}, {.titlesPath = kNone}}, progress)) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace asnmf
