#pragma once

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <snappy-c.h>

#include "base/shared_library.hpp"

/// The libraries that both compress and decompress for us.
namespace rowpipe {

/// The one copy of a struct of imports.
template <class Library>
const Library& imported() {
  static const Library library;
  return library;
}

struct Isal {
  SharedLibrary library{"libisal.so.2"};
  ROWPIPE_IMPORT(library, crc32_gzip_refl);
  ROWPIPE_IMPORT(library, isal_adler32);
  ROWPIPE_IMPORT(library, isal_deflate_stateless);
  ROWPIPE_IMPORT(library, isal_deflate_stateless_init);
  ROWPIPE_IMPORT(library, isal_gzip_header_init);
  ROWPIPE_IMPORT(library, isal_inflate);
  ROWPIPE_IMPORT(library, isal_inflate_init);
  ROWPIPE_IMPORT(library, isal_read_gzip_header);
};

struct Lz4 {
  SharedLibrary library{"liblz4.so.1"};
  ROWPIPE_IMPORT(library, LZ4_compress_default);
  ROWPIPE_IMPORT(library, LZ4_compress_fast);
  ROWPIPE_IMPORT(library, LZ4_decompress_safe);
};

struct Snappy {
  SharedLibrary library{"libsnappy.so.1"};
  ROWPIPE_IMPORT(library, snappy_compress);
  ROWPIPE_IMPORT(library, snappy_uncompress);
};

}  // namespace rowpipe
