#include "core/features/indexing_task.h"

namespace bocage {
namespace {

void WriteStrings(const std::vector<std::string>& strings, ByteWriter& writer) {
  writer.Put(static_cast<uint32_t>(strings.size()));
  for (const std::string& text : strings) writer.PutString(text);
}

std::vector<std::string> ReadStrings(ByteReader& reader) {
  std::vector<std::string> strings(reader.GetCount(sizeof(uint32_t)));
  for (std::string& text : strings) text = reader.GetString();
  return strings;
}

}  // namespace

void IndexingInput::Feature::Write(ByteWriter& writer) const {
  writer.PutString(name);
  writer.Put(version);
}

IndexingInput::Feature IndexingInput::Feature::Read(ByteReader& reader) {
  return {std::string(reader.GetString()), reader.Get<uint32_t>()};
}

void IndexingInput::Write(ByteWriter& writer) const {
  writer.Put(features);
  writer.PutString(backbone);
  WriteStrings(pictures, writer);
}

IndexingInput IndexingInput::Read(ByteReader& reader) {
  return {reader.GetList<Feature>(), std::string(reader.GetString()), ReadStrings(reader)};
}

void IndexingResult::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint32_t>(pictures.size()));
  for (const std::vector<std::string>& features : pictures) WriteStrings(features, writer);
}

IndexingResult IndexingResult::Read(ByteReader& reader) {
  IndexingResult result;
  result.pictures.resize(reader.GetCount(sizeof(uint32_t)));
  for (std::vector<std::string>& features : result.pictures) features = ReadStrings(reader);
  return result;
}

}  // namespace bocage
