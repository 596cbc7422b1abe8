#pragma once

#include <QtGlobal>

#include <zlib.h>

#include <functional>
#include <new>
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

  explicit GzipReader(Source packed) : packed_(std::move(packed)), block_(128 * 1024) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }

  ~GzipReader() { inflateEnd(&stream_); }

  Q_DISABLE_COPY_MOVE(GzipReader)

  // As a Source.
  std::optional<std::string_view> read() {
    stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
    stream_.avail_out = static_cast<uInt>(block_.size());
    while (damage_ == nullptr && stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        const std::optional<std::string_view> bytes = packed_();
        if (!bytes) return std::nullopt;
        if (bytes->empty() && betweenMembers_) break;
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes->data()));
        stream_.avail_in = static_cast<uInt>(bytes->size());
      }
      // Joined files are one stream, and tar pads the last with zeros.
      if (betweenMembers_ && *stream_.next_in == 0) {
        ++stream_.next_in;
        --stream_.avail_in;
        continue;
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      betweenMembers_ = status == Z_STREAM_END;
      if (betweenMembers_) {
        inflateReset(&stream_);
      } else if (status != Z_OK) {
        damage_ = stream_.msg != nullptr ? stream_.msg : "the gzip stream ends too early";
      }
    }
    if (damage_ != nullptr) return std::nullopt;
    return std::string_view(block_.data(), block_.size() - stream_.avail_out);
  }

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
