// The encoding of models and signatures: little-endian fields with no padding. Fingerprints hash
// these bytes, so unlike protobuf's they must never vary.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/status.h"

namespace bocage {

static_assert(std::endian::native == std::endian::little);

// A type with no padding, so that its bytes in memory can be its encoding.
template <typename T>
concept Packed = std::has_unique_object_representations_v<T> || std::is_same_v<T, float>;

class ByteWriter;

template <typename T>
concept Writable = requires(const T& value, ByteWriter& writer) { value.Write(writer); };

class ByteWriter {
 public:
  // Writes each field in turn. A vector is a count, and then its items.
  template <typename... Fields>
  void Put(const Fields&... fields) {
    (PutField(fields), ...);
  }

  void PutString(std::string_view text) {
    Put(static_cast<uint32_t>(text.size()));
    Append(text.data(), text.size());
  }

  std::string Take() && { return std::move(bytes_); }

  // Spares a large encoding the copies that growing would make.
  void Reserve(size_t size) { bytes_.reserve(bytes_.size() + size); }

  // How many bytes Put would write.
  template <typename... Fields>
  static size_t SizeOf(const Fields&... fields) {
    ByteWriter counter;
    counter.only_counts_ = true;
    counter.Put(fields...);
    return counter.count_;
  }

 private:
  void Append(const void* data, size_t size) {
    count_ += size;
    if (!only_counts_) bytes_.append(static_cast<const char*>(data), size);
  }

  void PutField(const Writable auto& value) { value.Write(*this); }

  template <Packed T>
    requires(!Writable<T>)
  void PutField(const T& value) {
    Append(&value, sizeof value);
  }

  template <typename T>
  void PutField(const std::vector<T>& items) {
    Put(static_cast<uint32_t>(items.size()));
    if constexpr (Packed<T> && !Writable<T>) {
      Append(items.data(), items.size() * sizeof(T));
    } else {
      for (const T& item : items) Put(item);
    }
  }

  std::string bytes_;
  size_t count_ = 0;
  bool only_counts_ = false;
};

// Reads untrusted bytes. After the first failure every read gives zero or nothing, so a parser
// reads and checks in a straight line, and asks Finish() once.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <Packed T>
  T Get() {
    T value{};
    const std::string_view bytes = Take(sizeof value);
    if (ok_) std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  // The length of a list whose items take at least `item_size` bytes each.
  uint32_t GetCount(size_t item_size) {
    const auto count = Get<uint32_t>();
    return Require(count <= rest_.size() / item_size) ? count : 0;
  }

  template <Packed T>
  std::vector<T> GetVector() {
    std::vector<T> values(GetCount(sizeof(T)));
    const std::string_view bytes = Take(values.size() * sizeof(T));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  // Requires `count` numbers from `low` to `high`. Gives that many even if it fails.
  std::vector<float> GetReals(size_t count, float low, float high) {
    std::vector<float> values = GetVector<float>();
    Require(values.size() == count);
    for (const float value : values) Require(value >= low && value <= high);
    values.resize(count);
    return values;
  }

  // Reads a vector of Writable items, through T::Read(ByteReader&, context...).
  template <typename T, typename... Context>
  std::vector<T> GetList(const Context&... context) {
    std::vector<T> items;
    for (uint32_t left = GetCount(1); left > 0 && ok_; --left) {
      items.push_back(T::Read(*this, context...));
    }
    return items;
  }

  std::string_view GetString() { return Take(GetCount(1)); }

  // Fails the read unless `condition` holds. Returns whether every read and check has passed so
  // far.
  bool Require(bool condition) {
    ok_ = ok_ && condition;
    return ok_;
  }

  bool ok() const { return ok_; }

  // Succeeds if every read and check did, and no byte is left.
  Status Finish(std::string_view what) const {
    if (ok_ && rest_.empty()) return OkStatus();
    return Error(Code::kDataLoss, "the {} is damaged or cut short", what);
  }

 private:
  std::string_view Take(size_t size) {
    if (!Require(size <= rest_.size())) return {};
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  bool ok_ = true;
};

// The bytes of anything that ByteWriter::Put takes.
template <typename T>
std::string Encode(const T& value) {
  ByteWriter writer;
  writer.Put(value);
  return std::move(writer).Take();
}

// The reverse, through T::Read(ByteReader&, context...). `what` names the thing in an error.
template <typename T, typename... Context>
StatusOr<T> Decode(std::string_view bytes, std::string_view what, const Context&... context) {
  ByteReader reader(bytes);
  T value = T::Read(reader, context...);
  RETURN_IF_ERROR(reader.Finish(what));
  return value;
}

}  // namespace bocage
