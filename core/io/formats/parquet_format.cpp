#include <algorithm>
#include <exception>

#include "core/io/formats/block_pipeline.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/parquet_file.h"

namespace asnmf {
namespace {

// The magic number, and the byte that opens a Thrift header, which a text that starts with "PAR1" lacks.
bool startsAsParquet(const Input& input, const Progress& progress) {
  return ByteStream(input, progress.silent()).read().starts_with("PAR1\x15");
}

#ifdef ASNMF_HAS_PARQUET

// The rows of a Parquet file, or of each of a table's part files in turn.
class ParquetRows : public RowSource {
 public:
  explicit ParquetRows(const FileToOpen& file) : input_(file.input), progress_(file.progress) {
    openPart(0);
    names_ = file_->columnNames();
    rowsOfFirstPart_ = file_->rows();
  }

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
    return {.format = parts() > 1 ? QString("Parquet in %1 parts").arg(parts()) : QString("Parquet"),
            .rowNoun = "row",
            .expectedRows = static_cast<std::size_t>(rowsOfFirstPart_) * parts(),
            .isText = false,
            .hasHeader = true};
  }

 private:
  qsizetype parts() const { return std::max<qsizetype>(input_.parts.size(), 1); }

  void openPart(qsizetype part) {
    part_ = part;
    const Input input = input_.parts.isEmpty() ? input_ : input_.child(input_.parts[part]);
    if (!startsAsParquet(input, progress_)) {
      // Reading it as text names the usual causes: an empty file, or a pointer of Git LFS.
      FileToOpen{input, {}, progress_}.head();
      throw Error(QString("%1 is not a Parquet file.").arg(input.label()));
    }
    if (file_) rowsBefore_ += file_->rows();
    file_.emplace(input, partitionOf(input_.parts.value(part)), rowsBefore_, progress_);
    if (part > 0 && file_->columnNames() != names_) {
      throw Error(
          QString("The parts %1 and %2 have different columns. Keep each table in a folder of its own.")
              .arg(input_.parts[0], input_.parts[part]));
    }
  }

  std::unique_ptr<ParquetBatch> nextBatch() {
    for (;; openPart(part_ + 1)) {
      constexpr std::int64_t kStepsPerPart = 100'000;
      progress_.report(
          "Reading " + input_.fileName(),
          part_ * kStepsPerPart + file_->rowsRead() * kStepsPerPart /
                                      std::max({file_->rows(), file_->rowsRead(), std::int64_t{1}}),
          parts() * kStepsPerPart);
      if (auto batch = file_->nextBatch(); batch || part_ + 1 == parts()) return batch;
    }
  }

  Input input_;
  Progress progress_;
  std::vector<std::string> names_;
  std::int64_t rowsOfFirstPart_ = 0;
  qsizetype part_ = 0;
  std::int64_t rowsBefore_ = 0;  // In the parts before this one.
  std::optional<ParquetFile> file_;
  std::unique_ptr<ParquetBatch> batch_;
  bool started_ = false;
};

#endif

}  // namespace

std::unique_ptr<RowSource> openParquet(const FileToOpen& file) {
  if (file.input.parts.isEmpty() && !startsAsParquet(file.input, file.progress)) return nullptr;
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
