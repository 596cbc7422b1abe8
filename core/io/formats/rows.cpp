#include "core/io/formats/rows.h"

#include "core/io/fields/fields.h"
#include "core/io/formats/data_files.h"
#include "core/io/formats/formats.h"
#include "core/io/streams/text_stream.h"

namespace asnmf {

// In the order tried: binary formats first, and last delimited text, which takes any text.
#define ASNMF_FORMATS \
  openParts, openParquet, openWorkbook, openMatrixMarket, openJson, openNetflix, openDelimited
OpenFormat ASNMF_FORMATS;

const std::vector<std::string>& FileToOpen::head() const {
  if (!cachedHead.empty()) return cachedHead;
  constexpr std::size_t kLines = 20;
  constexpr std::size_t kLineBytes = 200;
  TextStream text(input, options, progress.silent());
  std::vector<std::string> lines;
  // Pieces, not lines: a JSON array may be one line of any length.
  while (lines.empty()) {
    std::string_view piece = text.read();
    if (piece.empty()) throw Error(QString("%1 is empty.").arg(input.label()));
    while (!piece.empty() && lines.size() < kLines) {
      const std::string_view line = piece.substr(0, piece.find('\n'));
      if (!trimmed(line).empty()) lines.emplace_back(trimmed(line).substr(0, kLineBytes));
      piece.remove_prefix(std::min(piece.size(), line.size() + 1));
    }
  }
  if (lines[0].starts_with("version https://git-lfs.")) {
    throw Error(QString("%1 is a pointer of Git LFS, not the data. Fetch that with \"git lfs pull\".")
                    .arg(input.label()));
  }
  return cachedHead = std::move(lines);
}

std::unique_ptr<RowSource> openRows(const Input& input, const ImportOptions& options,
                                    const Progress& progress) {
  const FileToOpen file{input, options, progress};
  for (OpenFormat* open : {ASNMF_FORMATS}) {
    if (auto rows = open(file)) return rows;
  }
  throw Error(QString("%1 is in no format that can be read.").arg(input.label()));
}

void forEachRow(const QString& path, const std::function<void(const Row&)>& visit, const Progress& progress) {
  const auto rows = openRows(findDataFile(path, progress), {}, progress);
  if (!rows->header.empty()) visit({0, {rows->header.begin(), rows->header.end()}});
  for (Row row; rows->next(row);) visit(row);
}

}  // namespace asnmf
