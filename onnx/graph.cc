#include "onnx/graph.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "bocage/onnx/v1/model.pb.h"
#include "onnx/runtime.h"

namespace bocage::onnx {
namespace {

constexpr auto kKnownDomains =
    std::to_array<std::string_view>({"", "ai.onnx", "ai.onnx.ml", "com.microsoft"});
// These open the files that their attributes name.
constexpr auto kOperatorsWithFiles = std::to_array<std::string_view>({"EPContext", "Snpe"});

// Visits every node and tensor, however deep it lies.
class Inspector {
 public:
  explicit Inspector(const v1::Model& model) {
    for (const v1::Function& function : model.functions())
      functions_.emplace(function.domain(), function.name());
  }

  Status Inspect(const google::protobuf::Message& message) const {
    if (const auto* node = dynamic_cast<const v1::Node*>(&message)) RETURN_IF_ERROR(Check(*node));
    if (const auto* tensor = dynamic_cast<const v1::Tensor*>(&message)) return Check(*tensor);
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    reflection.ListFields(message, &fields);
    for (const auto* field : fields) {
      if (field->message_type() == nullptr) continue;
      if (!field->is_repeated()) {
        RETURN_IF_ERROR(Inspect(reflection.GetMessage(message, field)));
        continue;
      }
      for (int i = 0; i < reflection.FieldSize(message, field); ++i)
        RETURN_IF_ERROR(Inspect(reflection.GetRepeatedMessage(message, field, i)));
    }
    return OkStatus();
  }

 private:
  static Status OutsideFiles() {
    return Error(Code::kInvalidArgument, "it refers to outside files; save it as one file");
  }

  static Status Check(const v1::Tensor& tensor) {
    return tensor.data_location() == 0 && tensor.external_data().empty() ? OkStatus()
                                                                         : OutsideFiles();
  }

  Status Check(const v1::Node& node) const {
    if (std::ranges::count(kOperatorsWithFiles, node.op_type()) > 0) return OutsideFiles();
    if (node.op_type() == "Loop")
      return Error(Code::kInvalidArgument, "it has a Loop, which may never end");
    if (std::ranges::count(kKnownDomains, node.domain()) > 0 ||
        functions_.contains({node.domain(), node.op_type()})) {
      return OkStatus();
    }
    return Error(Code::kInvalidArgument, "it needs the custom operator {:.64}.{:.64}",
                 node.domain(), node.op_type());
  }

  std::set<std::pair<std::string, std::string>> functions_;
};

Status FindImageInput(const v1::Graph& graph, GraphFacts& facts) {
  std::set<std::string_view> weights;
  for (const v1::Tensor& tensor : graph.initializer()) weights.insert(tensor.name());
  std::vector<const v1::Value*> inputs;
  for (const v1::Value& input : graph.input()) {
    if (!weights.contains(input.name())) inputs.push_back(&input);
  }
  if (inputs.size() != 1) {
    return Error(Code::kInvalidArgument, "it takes {} inputs, and not an image alone",
                 inputs.size());
  }
  facts.input = inputs.front()->name();
  const v1::Value::TensorType& type = inputs.front()->type().tensor_type();
  const auto length = [&](int axis) {
    return static_cast<int>(std::clamp<int64_t>(type.shape().dim(axis).dim_value(), 0, 1 << 20));
  };
  if (type.elem_type() == kFloatType && type.shape().dim_size() == 4) {
    facts.channels_last = length(3) == 3;
    facts.height = length(facts.channels_last ? 1 : 2);
    facts.width = length(facts.channels_last ? 2 : 3);
    if (facts.channels_last || length(1) == 3 || length(1) == 0) return OkStatus();
  }
  return Error(Code::kInvalidArgument,
               "it takes no image: its input '{:.64}' is not three channels of 32-bit floats",
               facts.input);
}

}  // namespace

StatusOr<GraphFacts> Vet(std::string_view model) {
  v1::Model parsed;
  if (!parsed.ParseFromArray(model.data(), static_cast<int>(model.size())) ||
      parsed.graph().output().empty()) {
    return Error(Code::kInvalidArgument, "it is not an ONNX model, or is cut short");
  }
  RETURN_IF_ERROR(Inspector(parsed).Inspect(parsed));
  const v1::Graph& graph = parsed.graph();
  GraphFacts facts;
  RETURN_IF_ERROR(FindImageInput(graph, facts));
  for (const v1::Value& output : graph.output()) facts.outputs.push_back(output.name());
  for (const v1::Node& node : graph.node()) {
    if (node.op_type() == "GlobalAveragePool" && !node.input().empty())
      facts.inner_map = node.input(0);
  }
  if (std::ranges::count(facts.outputs, facts.inner_map) > 0) facts.inner_map.clear();
  return facts;
}

void AddOutput(const std::string& name, std::string& model) {
  // Messages that are joined end to end are read as one.
  v1::Model addition;
  addition.mutable_graph()->add_output()->set_name(name);
  addition.AppendToString(&model);
}

}  // namespace bocage::onnx
