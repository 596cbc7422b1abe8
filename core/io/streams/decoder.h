#pragma once

#include <QString>

#include <iconv.h>

#include <string>
#include <string_view>

namespace asnmf {

// Turns bytes into UTF-8 with iconv, a piece at a time.
class Decoder {
 public:
  explicit Decoder(const QString& encoding);
  ~Decoder();
  Q_DISABLE_COPY_MOVE(Decoder)

  bool isKnown() const;
  // Gives false at a byte that the encoding cannot explain, and leaves in `text` what came before it. A
  // character that the piece cuts in two waits for the next.
  bool decode(std::string_view piece, bool isLast, std::string& text);

 private:
  iconv_t converter_;
  bool isUtf8_;
  std::string waiting_;
};

}  // namespace asnmf
