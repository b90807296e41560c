#include "modules/s3/options.hpp"

#include <arrow/filesystem/s3fs.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <aws/core/auth/AWSCredentialsProvider.h>
#include <aws/core/config/EndpointResolver.h>

#include <charconv>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/secrets.hpp"
#include "modules/s3/core_site.hpp"

namespace rowpipe::places {
namespace {

std::string first_given(std::initializer_list<std::string_view> values) {
  const auto* const found = std::ranges::find_if_not(values, &std::string_view::empty);
  return std::string(found == values.end() ? "" : *found);
}

int number(std::string_view name, const std::string& text, int usual) {
  if (text.empty()) return usual;
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0') throw Error("fs.s3a.{} must be a whole number, not {}", name, text);
  return value;
}

/// The region in a name such as s3.eu-west-1.amazonaws.com, or "".
std::string region_in(std::string_view endpoint) {
  const std::vector<std::string_view> labels = split(endpoint, '.');
  auto label = std::ranges::find(labels, "amazonaws");
  if (label == labels.end() || label == labels.begin()) return "";
  if (*--label == "vpce" && label != labels.begin()) --label;
  return std::string(*label == "s3" ? "" : label->substr(label->starts_with("s3-") ? 3 : 0));
}

}  // namespace

S3Settings::S3Settings(std::string bucket, Settings job) : bucket_(std::move(bucket)), all_(std::move(job)) {
  all_.merge(read_core_site());
  for (const auto& [name, value] : all_) {
    if (is_secret(name)) remember_secret(value);
  }
}

std::string S3Settings::find(const std::string& name) const {
  for (const std::string& full : {formatted("fs.s3a.bucket.{}.{}", bucket_, name), "fs.s3a." + name}) {
    if (const auto found = all_.find(full); found != all_.end()) return std::string(trim(found->second));
  }
  return "";
}

std::string S3Settings::encryption() const {
  return first_given({find("encryption.algorithm"), find("server-side-encryption-algorithm")});
}

void S3Settings::check_writable() const {
  // S3 applies AES256 by itself. Under SSE-C, Arrow could not remove or examine what it had written.
  if (const std::string method = encryption(); !method.empty() && method != "AES256") {
    throw Error(
        "cannot write to the bucket {}: fs.s3a.encryption.algorithm={} is not supported\n"
        "  hint: give the bucket a default encryption, and set the setting to nothing",
        bucket_, method);
  }
}

void S3Settings::set_credentials(arrow::fs::S3Options& options) const {
  const auto older = [&](const char* name) {
    const auto value = [&](const char* scheme) {
      const auto found = all_.find(formatted("fs.{}.{}", scheme, name));
      return found == all_.end() ? std::string_view() : found->second;
    };
    return first_given({value("s3n"), value("s3")});
  };
  const std::string key = first_given({find("access.key"), older("awsAccessKeyId")});
  const std::string secret = first_given({find("secret.key"), older("awsSecretAccessKey")});
  const std::string providers = find("aws.credentials.provider");
  if (key.empty() != secret.empty()) throw Error("fs.s3a.access.key and fs.s3a.secret.key must be set together");
  if (providers.contains("AssumedRole")) {
    if (!key.empty()) {
      throw Error("fs.s3a.assumed.role.arn cannot be used with fs.s3a.access.key\n  hint: give the keys in a profile");
    }
    options.ConfigureAssumeRoleCredentials(find("assumed.role.arn"), find("assumed.role.session.name"),
                                           find("assumed.role.external.id"));
  } else if (split(providers, ',').front().contains("Anonymous")) {
    options.ConfigureAnonymousCredentials();
  } else if (!key.empty()) {
    options.ConfigureAccessKey(key, secret, find("session.token"));
  } else {
    options.ConfigureDefaultCredentials();
  }
}

void S3Settings::set_server(arrow::fs::S3Options& options) const {
  const std::string profile = Aws::Auth::GetConfigProfileName();
  std::string endpoint = first_given({find("endpoint"), Aws::Config::EndpointResolver::EndpointSource("s3", profile)});
  if (to_lower(find("connection.ssl.enabled")) == "false") options.scheme = "http";
  if (const std::size_t mark = endpoint.find("://"); mark != std::string::npos) {
    options.scheme = to_lower(endpoint.substr(0, mark));
    endpoint.erase(0, mark + 3);
  }
  while (endpoint.ends_with('/')) endpoint.pop_back();
  options.endpoint_override = endpoint == "s3.amazonaws.com" ? "" : endpoint;
  options.force_virtual_addressing = to_lower(find("path.style.access")) == "false";
  options.region = first_given({find("endpoint.region"), region_in(endpoint)});
  if (options.region.empty() && options.endpoint_override.empty()) {
    // The user's region need not be the bucket's, and the client follows no redirect.
    options.region = arrow::fs::ResolveS3BucketRegion(bucket_).ValueOr("");
  }
  options.region =
      first_given({options.region, environment_variable("AWS_REGION"), environment_variable("AWS_DEFAULT_REGION"),
                   Aws::Config::GetCachedConfigValue(profile, "region"), "us-east-1"});
  options.tls_ca_file_path =
      first_given({environment_variable("AWS_CA_BUNDLE"), Aws::Config::GetCachedConfigValue(profile, "ca_bundle")});
  if (const std::string proxy = find("proxy.host"); !proxy.empty()) {
    const bool secure = to_lower(find("proxy.ssl.enabled")) == "true";
    options.proxy_options = {.scheme = secure ? "https" : "http",
                             .host = proxy,
                             .port = number("proxy.port", find("proxy.port"), secure ? 443 : 80),
                             .username = find("proxy.username"),
                             .password = find("proxy.password")};
  }
}

arrow::fs::S3Options S3Settings::options() const {
  constexpr int usual_attempts = 5;
  arrow::fs::S3Options options;
  set_credentials(options);
  set_server(options);
  options.connect_timeout = 10;
  options.request_timeout = 60;
  options.retry_strategy = arrow::fs::S3RetryStrategy::GetAwsStandardRetryStrategy(
      std::max(1, number("attempts.maximum", find("attempts.maximum"), usual_attempts)));
  options.allow_delayed_open = true;                         // A small file then takes one request.
  options.check_directory_existence_before_creation = true;  // The user may have no right to write a parent.
  if (encryption().starts_with("CSE")) throw Error("client-side encryption ({}) is not supported", encryption());
  if (encryption() == "SSE-C") {
    const arrow::Result<std::string> key =
        arrow::util::base64_decode(first_given({find("encryption.key"), find("server-side-encryption.key")}));
    options.sse_customer_key = key.ValueOr("");
    if (options.sse_customer_key.empty()) throw Error("SSE-C needs a key in base 64 in fs.s3a.encryption.key");
  }
  if (const std::string acl = find("acl.default"); !acl.empty()) {
    std::string spelled;  // BucketOwnerFullControl is bucket-owner-full-control to S3.
    for (const char letter : acl) spelled.append(std::isupper(letter) != 0 && !spelled.empty() ? "-" : "") += letter;
    options.default_metadata = arrow::key_value_metadata({"ACL"}, {to_lower(spelled)});
  }
  return options;
}

}  // namespace rowpipe::places
