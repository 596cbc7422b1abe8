#include <functional>

#include "core/io/formats/block_pipeline.h"
#include "core/io/formats/block_rows.h"
#include "core/io/streams/text_stream.h"

namespace asnmf {
namespace {

bool isValidThroughout(FileToOpen file, const QString& separator) try {
  file.progress = file.progress.silent();
  const std::unique_ptr<RowSource> rows = splitText(file, {separator, Quoting::Strict});
  for (Row row; rows->next(row);) {
  }
  return true;
} catch (const Error&) {
  return false;
}

class DelimitedRows : public RowSource {
 public:
  DelimitedRows(const FileToOpen& file, const Dialect& dialect)
      : rules_{file.input.label(), dialect, file.options.keepStrayQuotes, file.options.skipLines.value_or(0),
               std::async(std::launch::deferred, isValidThroughout, file, dialect.separator)},
        text_(file.input, file.options, file.progress),
        rows_(std::make_unique<BlockRows>(rules_, RawBlock())) {}

  bool next(Row& row) override {
    constexpr std::size_t kFewLines = 4096;
    while (!rows_->next(row)) {
      if (rows_->block().isLast) return false;
      rows_->extend(nextBlock(kFewLines));
    }
    return true;
  }

  // Each block is read as if a row started with it. Where the block before ends within quotes, that reading
  // is dropped and the two are joined.
  bool readInBlocks(const BlockReader& read, std::size_t blockBytes) override {
    bool ended = rows_->block().isLast;
    const auto cut = [&]() -> std::unique_ptr<BlockRows> {
      if (ended) return nullptr;
      auto rows = std::make_unique<BlockRows>(rules_, nextBlock(blockBytes));
      ended = rows->block().isLast;
      return rows;
    };
    const auto readUnfinished = [&] { std::invoke(read(*rows_)); };
    readUnfinished();
    runBlockPipeline(cut, read, [&](std::unique_ptr<BlockRows> rows, const std::function<void()>& deliver) {
      if (rows_->isFinished()) {
        deliver();
        rows_ = std::move(rows);
      } else {
        rows_->extend(rows->block());
        readUnfinished();
      }
    });
    return true;
  }

  TableTraits traits() const override {
    const QString name = importOption("separator").get({.separator = rules_.dialect.separator});
    return {.format = name + "-separated text",
            .encoding = text_.encoding(),
            .separator = rules_.dialect.separator};
  }

 private:
  RawBlock nextBlock(std::size_t bytes) {
    RawBlock block{.linesBefore = text_.lineNumber()};
    block.text = text_.nextLines(bytes);
    block.isLast = block.text.empty();
    return block;
  }

  SplitRules rules_;
  TextStream text_;
  std::unique_ptr<BlockRows> rows_;  // Of the latest block whose start is known to be that of a row.
};

}  // namespace

std::unique_ptr<RowSource> splitText(const FileToOpen& file, const Dialect& dialect) {
  return std::make_unique<DelimitedRows>(file, dialect);
}

std::unique_ptr<RowSource> openDelimited(const FileToOpen& file) {
  return splitText(file, {file.options.separator.isEmpty() ? guessSeparator(file) : file.options.separator});
}

}  // namespace asnmf
