#pragma once

#include <QtGlobal>

#include <zlib.h>

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace asnmf {

// Unpacks gzip with zlib, because libarchive does not compare the checksum and so lets damage through.
class GzipReader {
 public:
  // The next bytes, valid until the next call: empty at the end, and nothing after a failure.
  using Source = std::function<std::optional<std::string_view>()>;

  static bool recognises(std::string_view start) { return start.starts_with("\x1f\x8b\x08"); }

  explicit GzipReader(Source packed);
  ~GzipReader();
  Q_DISABLE_COPY_MOVE(GzipReader)

  // As a Source.
  std::optional<std::string_view> read();
  // Null unless the packed bytes were at fault.
  const char* damage() const { return damage_; }

 private:
  Source packed_;
  z_stream stream_{};
  std::vector<char> block_;
  bool betweenMembers_ = false;
  const char* damage_ = nullptr;
};

}  // namespace asnmf
