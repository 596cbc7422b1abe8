#pragma once

#include <string>

#include "core/io/options/import_options.h"
#include "core/io/streams/byte_stream.h"
#include "core/io/streams/decoder.h"

namespace asnmf {

// An input as UTF-8 in which every line ends with \n. A byte that its encoding cannot explain is an
// ImportQuestion, never a replacement character, which could merge two ids.
class TextStream {
 public:
  // Unless the options name the encoding, it is worked out from the bytes.
  TextStream(const Input& input, const ImportOptions& options, const Progress& progress);

  // The next piece, valid until the next call; empty at the end. Use either this or nextLines().
  std::string_view read();

  // As many whole lines as fit in `bytes` and are at hand, but at least one; empty at the end.
  std::string nextLines(std::size_t bytes);
  // Of the last line given.
  std::int64_t lineNumber() const { return lineNumber_; }

  // Empty while all text so far has been ASCII.
  const QString& encoding() const { return encoding_; }

 private:
  void startDecoding(const QString& encoding);
  void decodePiece(bool atEnd);
  [[noreturn]] void askForEncoding(const QString& cause) const;
  void unifyLineEnds();

  QString label_;
  ByteStream bytes_;
  QString encoding_;
  std::optional<Decoder> decoder_;
  bool doubtsGuess_;
  std::string decoded_;
  std::string piece_;
  bool started_ = false;
  bool gaveText_ = false;
  bool ended_ = false;
  bool afterCarriageReturn_ = false;

  std::string_view unread_;
  std::int64_t lineNumber_ = 0;
};

// Throws the refusal of a line, record or row that passes kMaxLineBytes.
[[noreturn]] void refuseLongLine(const QString& label, std::int64_t line);

}  // namespace asnmf
