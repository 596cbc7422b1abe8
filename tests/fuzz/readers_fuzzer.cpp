#include <QFile>
#include <QTemporaryDir>

#include <cmath>
#include <cstdlib>

#include "core/io/sources/import_preview.h"
#include "tests/support/archives.h"

namespace {

using namespace asnmf;

// Any bytes give a sound dataset or an Error: never a crash, a hang or another exception.
void readOrRefuse(const DataSource& source) try {
  const DatasetPtr data = loadDataset(source);
  const SparseMatrix& pairs = data->pairs;
  const auto isItem = [&](Index item) { return item >= 0 && item < data->items.size(); };
  if (pairs.entries() == 0 || pairs.rows() != data->users.size() ||
      !std::ranges::all_of(pairs.indices, isItem) ||
      !std::ranges::all_of(pairs.values, [](float value) { return std::isfinite(value); })) {
    std::abort();
  }
} catch (const Error&) {
  previewImport(source, {});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const QTemporaryDir folder;
  static const QString path = folder.filePath("data");
  static const std::vector<ImportOptions> choices{
      {},
      {},
      {},
      {.layout = Layout::UsersByItems, .missing = "99", .skipBadRows = true},
      {.header = HeaderRow::No, .layout = Layout::ItemsByUsers, .ignoreColumns = "1"},
      {.layout = Layout::Adjacency, .merge = Merge::Sum, .minUserInteractions = 2},
      {.skipLines = 1,
       .userColumn = "2",
       .itemColumn = "1",
       .merge = Merge::Latest,
       .skipBadRows = true,
       .acceptDoubts = true},
      {.keepStrayQuotes = true, .timeFromOrder = true, .acceptDoubts = true, .keep = {"1=1,2"}},
      {.encoding = "windows-1252", .zeros = Zeros::Unrated, .titlesPath = path}};
  const QByteArray content(bytes, static_cast<qsizetype>(size));
  QFile file(path);
  if (!file.open(QIODevice::WriteOnly)) std::abort();
  // A mutated zip seldom passes its checksum, so XML is packed here to reach the workbook reader.
  file.write(content.startsWith('<') ? test::workbookOf({{"Data", content}}) : content);
  file.close();
  readOrRefuse({path, {}, choices[size % choices.size()]});
  return 0;
}
