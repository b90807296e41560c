// Writes rows of an awkward shape as TSV to standard output. The first column is the key.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <random>
#include <string>

namespace {

class Writer {
public:
  Writer(std::uint64_t rows, std::uint64_t seed) : rows_(rows), random_(seed) {}

  /// Returns whether there is such a shape.
  bool write(const std::string& shape) {
    const auto ranked = [&](std::uint64_t rank) { return std::to_string(1'000'000'000 + (rank / 4)) + rest(); };
    const std::map<std::string, std::function<std::string(std::uint64_t)>> shapes{
        {"plain", [&](std::uint64_t) { return key() + rest(); }},
        {"wide",
         [&](std::uint64_t) { return key() + fields(199, [&] { return below(2) == 0 ? number(1000) : word(); }); }},
        {"long-rows", [&](std::uint64_t) { return key() + "\t" + text(100'000); }},
        {"one-byte", [&](std::uint64_t) { return word().substr(0, 1); }},
        {"cjk", [&](std::uint64_t) { return han(2) + fields(3, [&] { return han(2 + below(14)); }); }},
        {"nulls", [&](std::uint64_t) { return key() + fields(19, [&] { return below(10) == 0 ? word() : "\\N"; }); }},
        {"typed", [&](std::uint64_t) { return key() + fields(4, [&] { return typed(); }); }},
        {"sorted", ranked},
        {"reversed", [&](std::uint64_t row) { return ranked(rows_ - row); }},
        {"one-key", [&](std::uint64_t) { return "only" + rest(); }},
        {"distinct", [&](std::uint64_t row) { return std::to_string(row * 0x9E3779B97F4A7C15) + rest(); }},
    };
    const auto found = shapes.find(shape);
    if (found == shapes.end()) return false;
    for (std::uint64_t row = 0; row < rows_; ++row) std::puts(found->second(row).c_str());
    return true;
  }

private:
  std::uint64_t below(std::uint64_t end) { return random_() % end; }
  std::string number(std::uint64_t end) { return std::to_string(below(end)); }
  std::string key() { return "k" + number((rows_ / 10) + 1); }
  std::string rest() { return "\t" + number(1'000'000) + "\t" + word() + "\t" + text(50); }

  std::string word() {
    std::uint64_t bits = random_();
    std::string letters(3 + (bits % 7), 'a');
    for (char& letter : letters) letter = static_cast<char>('a' + ((bits >>= 6) % 26));
    return letters;
  }

  std::string text(std::size_t bytes) {
    std::string words = word();
    while (words.size() < bytes) words += " " + word();
    return words;
  }

  std::string han(std::size_t count) {
    std::string bytes;
    for (; count > 0; --count) {
      const std::uint64_t code = 0x4E00 + below(1000);
      for (const auto byte : {0xE0 | (code >> 12), 0x80 | ((code >> 6) & 63), 0x80 | (code & 63)}) {
        bytes += static_cast<char>(byte);
      }
    }
    return bytes;
  }

  /// Eight columns: BIGINT, DECIMAL, DATE, TIMESTAMP, BOOLEAN, ARRAY, MAP and STRUCT.
  std::string typed() {
    const std::string day = "2026-0" + std::to_string(1 + below(9)) + "-1" + number(10);
    return number(1'000'000'000) + "\t" + number(1000) + "." + number(10) + "5\t" + day + "\t" + day + " 1" +
           number(10) + ":30:00\t" + (below(2) == 0 ? "true" : "false") + "\t" + word() + "," + word() +
           "\ta:" + number(100) + ",b:" + number(100) + "\t" + word() + "," + number(100);
  }

  static std::string fields(int count, const std::function<std::string()>& field) {
    std::string line;
    for (; count > 0; --count) line += "\t" + field();
    return line;
  }

  std::uint64_t rows_;
  std::mt19937_64 random_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc == 4 && Writer(std::strtoull(argv[1], nullptr, 10), std::strtoull(argv[2], nullptr, 10)).write(argv[3]))
    return 0;
  std::fputs("usage: shapes ROWS SEED SHAPE\n", stderr);
  return 2;
}
