#include "functions/text/hashes.hpp"

#include <openssl/evp.h>
#include <zlib.h>

#include <array>

#include "base/shared_library.hpp"
#include "codec/hive_hash.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/text/compiled.hpp"
#include "text/bytes.hpp"

namespace rowpipe::functions {
namespace {

struct Crypto {
  SharedLibrary library{"libcrypto.so.3"};
  ROWPIPE_IMPORT(library, EVP_CIPHER_CTX_free);
  ROWPIPE_IMPORT(library, EVP_CIPHER_CTX_new);
  ROWPIPE_IMPORT(library, EVP_CipherFinal_ex);
  ROWPIPE_IMPORT(library, EVP_CipherInit_ex2);
  ROWPIPE_IMPORT(library, EVP_CipherUpdate);
  ROWPIPE_IMPORT(library, EVP_DigestFinal_ex);
  ROWPIPE_IMPORT(library, EVP_DigestInit_ex2);
  ROWPIPE_IMPORT(library, EVP_DigestUpdate);
  ROWPIPE_IMPORT(library, EVP_MD_CTX_free);
  ROWPIPE_IMPORT(library, EVP_MD_CTX_new);
  ROWPIPE_IMPORT(library, EVP_get_cipherbyname);
  ROWPIPE_IMPORT(library, EVP_get_digestbyname);
};

const Crypto& crypto() {
  static const Crypto loaded;
  return loaded;
}

struct Checksums {
  SharedLibrary library{"libz.so.1"};
  ROWPIPE_IMPORT(library, crc32_z);
};

const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

class Digest {
public:
  explicit Digest(std::string_view name) {
    if (api_.EVP_DigestInit_ex2(context_.get(), api_.EVP_get_digestbyname(std::string(name).c_str()), nullptr) != 1) {
      throw Error("OpenSSL does not offer {}", name);
    }
  }

  void append(Buffer& out, std::string_view bytes) {
    std::array<char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    api_.EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
    api_.EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(digest.data()), &size);
    api_.EVP_DigestInit_ex2(context_.get(), nullptr, nullptr);
    append_lower_hex(out, {digest.data(), size});
  }

private:
  const Crypto& api_ = crypto();
  LibraryHandle<EVP_MD_CTX> context_{api_.EVP_MD_CTX_new(), api_.EVP_MD_CTX_free};
};

Expression bind_digest(Call& call, std::string name) {
  return call.native(Kind::string, {call.as(0, Kind::string)},
                     [digests = Compiled<Digest>(), name = std::move(name)](
                         std::string_view bytes, Buffer& out) mutable { digests(name).append(out, bytes); });
}

Expression bind_sha2(Call& call) {
  const Value size = call.constant(1, Kind::bigint);
  for (const std::int64_t bits : {0, 1, 224, 256, 384, 512}) {
    if (size == Value{bits}) return bind_digest(call, formatted("SHA{}", bits == 0 ? 256 : bits));
  }
  return literal({}, Type());
}

/// AES in ECB mode with PKCS #5 padding, which is what Java means by plain "AES".
class Cipher {
public:
  Cipher(std::string_view key, bool encrypts) {
    const std::string name = formatted("AES-{}-ECB", key.size() * 8);
    if (api_.EVP_CipherInit_ex2(context_.get(), api_.EVP_get_cipherbyname(name.c_str()), unsigned_bytes(key), nullptr,
                                encrypts ? 1 : 0, nullptr) != 1) {
      throw Error("OpenSSL does not offer {}", name);
    }
  }

  /// False if the bytes were not encrypted with this key.
  bool append(Buffer& out, std::string_view bytes) {
    constexpr int same_direction = -1;
    char* const start = out.room(bytes.size() + EVP_MAX_BLOCK_LENGTH);
    auto* const to = reinterpret_cast<unsigned char*>(start);
    int size = 0;
    int last_size = 0;
    const bool done =
        api_.EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nullptr, same_direction, nullptr) == 1 &&
        api_.EVP_CipherUpdate(context_.get(), to, &size, unsigned_bytes(bytes), static_cast<int>(bytes.size())) == 1 &&
        api_.EVP_CipherFinal_ex(context_.get(), to + size, &last_size) == 1;
    if (done) out.advance_to(start + size + last_size);
    return done || bytes.empty();
  }

private:
  const Crypto& api_ = crypto();
  LibraryHandle<EVP_CIPHER_CTX> context_{api_.EVP_CIPHER_CTX_new(), api_.EVP_CIPHER_CTX_free};
};

template <bool encrypts>
Expression bind_aes(Call& call) {
  return call.native(
      Kind::binary, [ciphers = Compiled<Cipher>()](std::string_view bytes, std::string_view key, Buffer& out) mutable {
        return (key.size() == 16 || key.size() == 24 || key.size() == 32) && ciphers(key, encrypts).append(out, bytes);
      });
}

template <std::int32_t (*of_value)(const Value&, const Type&), std::int32_t (*of_string)(std::string_view)>
Expression bind_hash(Call& call) {
  std::vector<Type> types;
  for (const Expression& argument : call.arguments()) types.push_back(argument.type);
  return call.native(Kind::integer, [types](Rest cells) -> std::int64_t {
    std::int32_t hash = 0;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const Cell cell = cells[index];
      const bool is_string = types[index].kind == Kind::string && !cell.is_null();
      hash =
          fold_hash(hash, is_string ? of_string(cell.get<std::string_view>()) : of_value(cell.value(), types[index]));
    }
    return hash;
  });
}

Expression bind_crc32(Call& call) {
  return call.native(Kind::bigint, [](std::string_view bytes) {
    static const Checksums zlib;
    return static_cast<std::int64_t>(zlib.crc32_z(0, unsigned_bytes(bytes), bytes.size()));
  });
}

constexpr auto table = std::to_array<Function>({
    {"hash", "[value...]", "Returns Hive's original 32-bit hash of values of any type.",
     bind_hash<hive_hash, hive_hash>},
    {"murmur_hash", "[value...]", "Returns the 32-bit hash that Hive's bucketing version 2 uses.",
     bind_hash<murmur_hash, murmur_hash>},
    {"crc32", "bytes", "Returns the CRC-32 of a string or a BINARY.", bind_crc32},
    {"md5", "bytes", "Returns the MD5 digest of a string or a BINARY, in hexadecimal.",
     [](Call& call) { return bind_digest(call, "MD5"); }},
    {"sha1 sha", "bytes", "Returns the SHA-1 digest of a string or a BINARY, in hexadecimal.",
     [](Call& call) { return bind_digest(call, "SHA1"); }},
    {"sha2", "bytes, bits", "Returns a SHA-2 digest in hexadecimal. bits is 224, 256, 384, 512, or 0 for 256.",
     bind_sha2},
    {"aes_encrypt", "bytes, key",
     "Encrypts with AES in ECB mode. The result is NULL unless key has 16, 24 or 32 bytes.", bind_aes<true>},
    {"aes_decrypt", "bytes, key", "Undoes aes_encrypt. The result is NULL if that fails.", bind_aes<false>},
});

}  // namespace

Functions hashes() { return table; }

std::string md5_of(std::string_view bytes) {
  Buffer digits;
  Digest("MD5").append(digits, bytes);
  return std::string(digits.view());
}

}  // namespace rowpipe::functions
