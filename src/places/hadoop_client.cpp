#include "places/hadoop_client.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>
#include <experimental/scope>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/pipe.hpp"
#include "base/search_path.hpp"
#include "base/spawn.hpp"
#include "java/toolchain.hpp"
#include "places/file_system.hpp"

namespace rowpipe::places {
namespace {

constexpr std::size_t lane_count = 8;
constexpr int pipe_bytes = 256 << 10;
constexpr std::string_view purpose = "hdfs:// paths";
constexpr int java_release = 8;
constexpr const char* main_class = "rowpipe.hadoop.HadoopFiles";  // Hadoop 3's launcher wants a package.

/// The `hadoop` command, or "".
std::string installed_hadoop() {
  const fs::path home = environment_variable("HADOOP_HOME");
  if (!home.empty() && fs::exists(home / "bin/hadoop")) return home / "bin/hadoop";
  return find_on_path("hadoop") ? "hadoop" : "";
}

Launch client_launch() {
  const std::vector<fs::path> sources{java::runtime_path("hadoop/HadoopFiles.java")};
  const auto in_java = [](const std::string& class_path) -> Launch {
    const std::string_view site = environment_variable("HADOOP_CONF_DIR");
    return {.words = {java::tool("java", purpose), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData",
                      "-Xms64m", "-cp", formatted("{}{}{}", class_path, site.empty() ? "" : ":", site), main_class}};
  };
  // A cluster's task is given Spark's own Hadoop, with our class.
  if (const std::string_view given = environment_variable("ROWPIPE_SPARK_CLASSPATH"); !given.empty()) {
    return in_java(std::string(given));
  }
  if (const std::string hadoop = installed_hadoop(); !hadoop.empty()) {
    // Its launcher knows the site's Java, native libraries and Kerberos options.
    const std::string printed = java::run_tool({hadoop, "classpath"}, "find Hadoop's jars");
    const fs::path classes =
        java::compile(sources, std::string(split(trim(printed), '\n').back()), java_release, purpose);
    const std::string_view more = environment_variable("HADOOP_CLASSPATH");
    return {.words = {hadoop, main_class},
            .variables = {formatted("HADOOP_CLASSPATH={}{}{}", classes.native(), more.empty() ? "" : ":", more)}};
  }
  java::tool("java", purpose);  // Its absence is the first thing to say.
  const std::string jars = java::fetch_jars(java::runtime_path("hadoop/pom.xml"), purpose);
  return in_java(formatted("{}:{}", java::compile(sources, jars, java_release, purpose).native(), jars));
}

void append_count(std::string& message, std::size_t count) {
  message.append_range(std::bit_cast<std::array<char, 4>>(std::byteswap(static_cast<std::uint32_t>(count))));
}

void read_all(const File& file, std::span<char> room) {
  while (!room.empty()) {
    const std::size_t count = file.read(room.data(), room.size());
    if (count == 0) throw OutputClosed();
    room = room.subspan(count);
  }
}

}  // namespace

HadoopClient::HadoopClient() : log_(::memfd_create("log", MFD_CLOEXEC), "the log of Hadoop's client") {
  Launch launch = client_launch();
  std::vector<File> theirs;
  int number = log_.descriptor();
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    auto [request_reader, request_writer] = make_pipe("a pipe to Hadoop's client", pipe_bytes);
    auto [reply_reader, reply_writer] = make_pipe("a pipe from Hadoop's client", pipe_bytes);
    number = std::max({number, request_reader.descriptor(), reply_writer.descriptor()});
    theirs.push_back(std::move(request_reader));
    theirs.push_back(std::move(reply_writer));
    free_lanes_.push_back({std::move(request_writer), std::move(reply_reader)});
  }
  launch.descriptors = {{STDOUT_FILENO, log_.descriptor()}, {STDERR_FILENO, log_.descriptor()}};
  for (const File& end : theirs) {
    launch.descriptors[++number] = end.descriptor();
    launch.words.push_back(std::to_string(number));
  }
  // It needs no guardian, since it ends when its pipes close.
  pid_ = spawn(std::move(launch));
}

HadoopClient::~HadoopClient() {
  stop();
  ::waitpid(pid_, nullptr, 0);
}

void HadoopClient::stop() {
  running_ = false;
  ::kill(-pid_, SIGKILL);
}

std::string HadoopClient::call(std::string_view action, const Request& request) {
  std::string head;
  append_count(head, request.words.size());
  for (const std::string& word : request.words) {
    append_count(head, word.size());
    head += word;
  }
  append_count(head, request.payload.size());

  std::unique_lock lock(mutex_);
  lane_freed_.wait(lock, [&] { return !free_lanes_.empty(); });
  Lane lane = std::move(free_lanes_.back());
  free_lanes_.pop_back();
  lock.unlock();
  const std::experimental::scope_exit give_back([&] {
    lock.lock();
    free_lanes_.push_back(std::move(lane));
    lane_freed_.notify_one();
  });

  const std::stop_callback on_interrupt(interrupt(), [this] { stop(); });
  char failed = 0;
  std::string reply;
  try {
    lane.requests.write(head);
    lane.requests.write(request.payload);
    std::array<char, 4> size{};
    read_all(lane.replies, {&failed, 1});
    read_all(lane.replies, size);
    if (failed != 0 || request.room.empty()) reply.resize(std::byteswap(std::bit_cast<std::uint32_t>(size)));
    read_all(lane.replies, failed != 0 || request.room.empty() ? std::span<char>(reply) : request.room);
  } catch (const OutputClosed&) {
    stop();
    check_interrupt();
    throw Error("cannot {}: Hadoop's client has ended{}", action, java::log_tail(log_));
  }
  if (failed != 0) throw Error("cannot {}: {}", action, reply);
  return reply;
}

}  // namespace rowpipe::places
