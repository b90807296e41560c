#include "cluster/messages.hpp"

#include <boost/pfr/core.hpp>
#include <cstring>
#include <ranges>
#include <type_traits>
#include <utility>

#include "base/error.hpp"

// Aggregates are taken apart by Boost.PFR, so a new field of the plan needs no code here.
namespace rowpipe::cluster {
namespace {

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Int128>;

class Encoder {
public:
  template <class T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put(value.size());
      bytes += value;
    } else if constexpr (std::is_same_v<T, plan::NodePtr>) {
      const auto [known, fresh] = numbers_.try_emplace(value.get(), numbers_.size());
      put(known->second);
      if (fresh) put(*value);
    } else if constexpr (is_a<T, std::optional>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (is_a<T, std::variant>) {
      put(value.index());
      std::visit([this](const auto& held) { this->put(held); }, value);
    } else if constexpr (is_a<T, std::pair>) {
      put(value.first);
      put(value.second);
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& element : value) put(element);
    } else {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }

  std::string bytes;

private:
  std::map<const plan::Node*, std::size_t> numbers_;
};

class Decoder {
public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    T value{};
    if constexpr (Scalar<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(get<std::size_t>());
    } else if constexpr (std::is_same_v<T, plan::NodePtr>) {
      const auto number = get<std::size_t>();
      if (number == nodes_.size()) {
        nodes_.emplace_back();
        const plan::NodePtr node = std::make_shared<plan::Node>(get<plan::Node>());
        nodes_[number] = node;
      }
      value = nodes_.at(number);
    } else if constexpr (is_a<T, std::optional>) {
      if (get<bool>()) value = get<typename T::value_type>();
    } else if constexpr (is_a<T, std::variant>) {
      get_alternative(value, get<std::size_t>(), std::make_index_sequence<std::variant_size_v<T>>());
    } else if constexpr (is_a<T, std::pair>) {
      value.first = get<typename T::first_type>();
      value.second = get<typename T::second_type>();
    } else if constexpr (is_a<T, std::map>) {
      for (auto left = get<std::size_t>(); left > 0; --left) {
        value.insert(get<std::pair<typename T::key_type, typename T::mapped_type>>());
      }
    } else if constexpr (std::ranges::range<T>) {
      for (auto left = get<std::size_t>(); left > 0; --left) value.insert(value.end(), get<typename T::value_type>());
    } else {
      boost::pfr::for_each_field(value, [this]<class Field>(Field& field) { field = this->get<Field>(); });
    }
    return value;
  }

private:
  template <class Variant, std::size_t... indices>
  void get_alternative(Variant& value, std::size_t index, std::index_sequence<indices...> /*all*/) {
    ((index == indices ? void(value = get<std::variant_alternative_t<indices, Variant>>()) : void()), ...);
  }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Error("a message between the cluster's processes is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
  std::vector<plan::NodePtr> nodes_;
};

}  // namespace

template <class Message>
std::string encode(const Message& message) {
  Encoder encoder;
  encoder.put(message);
  return std::move(encoder.bytes);
}

template <class Message>
Message decode(std::string_view bytes) {
  return Decoder(bytes).get<Message>();
}

template std::string encode(const Stage&);
template std::string encode(const Assignment&);
template std::string encode(const News&);
template std::string encode(const Report&);
template Stage decode(std::string_view);
template Assignment decode(std::string_view);
template News decode(std::string_view);
template Report decode(std::string_view);

}  // namespace rowpipe::cluster
