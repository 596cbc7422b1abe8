#include <algorithm>
#include <exception>

#include "core/io/formats/block_pipeline.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/parquet_file.h"

namespace asnmf {
namespace {

#ifdef ASNMF_HAS_PARQUET

class ParquetRows : public RowSource {
 public:
  explicit ParquetRows(const FileToOpen& file)
      : activity_("Reading " + file.input.fileName()),
        progress_(file.progress),
        file_(file.input, file.progress),
        names_(file_.columnNames()) {}

  bool next(Row& row) override {
    if (!std::exchange(started_, true)) {
      row = {0, {names_.begin(), names_.end()}};
      return true;
    }
    while (!batch_ || !batch_->next(row)) {
      batch_ = nextBatch();
      if (!batch_) return false;
    }
    return true;
  }

  bool readInBlocks(const BlockReader& read, std::size_t) override {
    // A fault in an earlier row is told first, whatever the number of threads.
    std::exception_ptr failure;
    const auto nextOrNull = [&]() -> std::unique_ptr<ParquetBatch> {
      try {
        return batch_ ? std::move(batch_) : nextBatch();
      } catch (const Error&) {
        failure = std::current_exception();
        return nullptr;
      }
    };
    runBlockPipeline(nextOrNull, read, [](auto, const auto& deliver) { deliver(); });
    if (failure) std::rethrow_exception(failure);
    return true;
  }

  TableTraits traits() const override {
    return {.format = "Parquet",
            .rowNoun = "row",
            .expectedRows = static_cast<std::size_t>(file_.rows()),
            .isText = false,
            .hasHeader = true};
  }

 private:
  std::unique_ptr<ParquetBatch> nextBatch() {
    progress_.report(activity_, file_.rowsRead(), std::max(file_.rows(), file_.rowsRead()));
    return file_.nextBatch();
  }

  QString activity_;
  Progress progress_;
  ParquetFile file_;
  std::vector<std::string> names_;
  std::unique_ptr<ParquetBatch> batch_;
  bool started_ = false;
};

#endif

}  // namespace

std::unique_ptr<RowSource> openParquet(const FileToOpen& file) {
  // The magic number, and the byte that opens a Thrift header, which a text that starts with "PAR1" lacks.
  if (!ByteStream(file.input, file.progress.silent()).read().starts_with("PAR1\x15")) return nullptr;
#ifdef ASNMF_HAS_PARQUET
  return std::make_unique<ParquetRows>(file);
#else
  throw Error(
      QString("%1 is a Parquet file, and this asnmf was built without Apache Arrow, which reads them. "
              "Use the conda-forge build that docs/install.md describes, or save the table as CSV.")
          .arg(file.input.label()));
#endif
}

}  // namespace asnmf
