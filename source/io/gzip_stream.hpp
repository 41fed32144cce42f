#pragma once

#include <zlib.h>

#include <memory>

namespace kola::detail {

struct CloseGzipStream {
  void operator()(gzFile stream) const { gzclose(stream); }
};

/// Owns one of zlib's streams, which serve plain files too.
using GzipStream = std::unique_ptr<gzFile_s, CloseGzipStream>;

}  // namespace kola::detail
