#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/descriptor.h>

#include <map>
#include <set>

#include "console/endpoint.h"
#include "tests/console/http.h"
#include "tests/fixtures/tiny_backbone.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

using nlohmann::json;
using testing::StartsWith;

// Calls the gateway by the OpenAPI file that it serves, and holds each response against that file.
class Gateway : public testing::Test {
 protected:
  // Variables of the path are "parts" and 1.
  Reply Call(const std::string& operation_id, const std::string& query = "",
             const std::string& body = "") {
    called_.insert(operation_id);
    const auto [verb, path, operation] = operations_.at(operation_id);
    const Reply reply = server_.Send(verb, query.empty() ? path : path + '?' + query, body);
    const json content = Resolve(operation["responses"][reply.status == 200 ? "200" : "default"]);
    const std::string type = reply.Header("Content-Type");
    const json& schema = content["content"].at(type)["schema"];
    if (type.ends_with("json")) {
      for (const json& line : Lines(reply)) ExpectFit(line, schema, operation_id);
    }
    return reply;
  }

  json Succeed(const std::string& operation_id, const std::string& query = "",
               const std::string& body = "") {
    const Reply reply = Call(operation_id, query, body);
    if (reply.status != 200) throw std::runtime_error(operation_id + ": " + reply.body);
    return Lines(reply).back();
  }

  void AddShapes() {
    for (const std::string_view shape : kShapes) {
      for (int i = 0; i < 6; ++i) {
        Succeed("AddImage", fmt::format("id={0}/{1}&label={0}", shape, i), ShapePng(shape, i));
      }
    }
  }

  static std::vector<json> Lines(const Reply& reply) {
    std::vector<json> lines;
    for (const auto line : absl::StrSplit(reply.body, '\n', absl::SkipEmpty())) {
      lines.push_back(json::parse(line));
    }
    return lines;
  }

  struct Operation {
    std::string verb;
    std::string path;
    json description;
  };

  std::map<std::string, Operation> ReadOperations() const {
    std::map<std::string, Operation> operations;
    for (const auto& [form, verbs] : api_["paths"].items()) {
      const std::string path = absl::StrReplaceAll(
          form, {{"{collection}", "parts"}, {"{model}", "1"}, {"{trainingRun}", "1"}});
      for (const auto& [verb, operation] : verbs.items()) {
        operations[operation["operationId"]] = {absl::AsciiStrToUpper(verb), path, operation};
      }
    }
    return operations;
  }

  json Resolve(const json& node) const {
    if (!node.contains("$ref")) return node;
    return api_.at(json::json_pointer(node["$ref"].get<std::string>().substr(1)));
  }

  void ExpectFit(const json& value, const json& reference, const std::string& where) const {
    const json schema = Resolve(reference);
    const bool is_integer = schema["type"] == "integer" && value.is_number_integer();
    ASSERT_TRUE(is_integer || schema["type"] == value.type_name()) << where << " is " << value;
    if (schema.contains("enum")) {
      EXPECT_EQ(std::ranges::count(schema["enum"], value), 1) << where;
    }
    if (!value.is_structured()) return;
    for (const auto& [key, item] : value.items()) {
      const json& part = schema.contains("properties")
                             ? schema["properties"].at(key)
                             : schema.at(value.is_array() ? "items" : "additionalProperties");
      ExpectFit(item, part, fmt::format("{}.{}", where, key));
    }
  }

  HttpServed server_;
  const json api_ = server_.Send("GET", "/openapi.json").Json();
  const std::map<std::string, Operation> operations_ = ReadOperations();
  std::set<std::string> called_;
};

TEST_F(Gateway, EveryOperationOfTheOpenApiFileWorksAsItSays) {
  const std::string ring = ShapePng("ring", 0);
  const std::string ring64 = absl::Base64Escape(ring);
  AddShapes();
  const json copy = {{"images", {{{"id", "copy"}, {"content", ring64}}}}};
  EXPECT_EQ(Succeed("BatchAddImages", "", copy.dump())["results"][0]["outcome"], "OUTCOME_ADDED");
  EXPECT_EQ(Succeed("ListCollections")["collections"][0]["imageCount"], 25);
  EXPECT_EQ(Succeed("GetCollection")["collection"]["labels"].size(), 5);
  EXPECT_EQ(Succeed("ListImages", "labels=ring&labels=&pageSize=100")["images"].size(), 7);
  EXPECT_EQ(Succeed("GetImage", "id=copy")["image"]["label"], "");
  EXPECT_THAT(Call("GetThumbnail", "id=copy").body, StartsWith("\xff\xd8"));

  EXPECT_EQ(Succeed("Search", "k=3", ring)["result"]["matches"].size(), 3);
  const json by_id = R"({"queries": [{"imageId": "copy"}]})"_json;
  EXPECT_EQ(Succeed("BatchSearch", "", by_id.dump())["results"][0]["matches"][0]["image"]["id"],
            "ring/0");
  EXPECT_EQ(Succeed("BatchComputeVectors", "", by_id.dump())["vectors"][0]["values"].size(), 512);
  EXPECT_THAT(Call("FindDuplicates").body, HasSubstr(R"("identicalTo":"copy")"));
  const std::string pair =
      R"({"dismissals": [{"first": {"id": "copy"}, "second": {"id": "ring/0"}}]})";
  const json dismissed = Succeed("BatchCreateDismissals", "", pair)["dismissals"];
  EXPECT_EQ(dismissed, Succeed("ListDismissals")["dismissals"]);
  Succeed("BatchDeleteDismissals", "", pair);
  EXPECT_NE(
      Succeed("Search", "duplicates.widest=RELATION_EDITED&draw=true", ring)["result"]["drawing"],
      "");
  EXPECT_EQ(Succeed("LearnCosts")["classCount"], 4);
  EXPECT_THAT(Call("Reindex").body, HasSubstr(R"("reindexedImages":0)"));

  Succeed("AddImage", "id=room&metadata=use=background", ClutterPng(0));
  Succeed("CreateTrainingRun", "", R"({"options": {"trees": 10}})");
  EXPECT_EQ(Succeed("WatchTrainingRun")["trainingRun"]["state"], "STATE_SUCCEEDED");
  EXPECT_EQ(Succeed("GetTrainingRun")["trainingRun"]["model"]["treeCount"], 10);
  EXPECT_EQ(Succeed("ListTrainingRuns")["trainingRuns"].size(), 1);
  EXPECT_THAT(Call("CancelTrainingRun").Failure(), StartsWith("400 FAILED_PRECONDITION"));

  const json answer = Succeed("Classify", "top=2&explain=true", ring)["classification"];
  EXPECT_EQ(answer["label"], "ring");
  EXPECT_EQ(answer["top"].size(), 2);
  EXPECT_NE(answer["explanation"], "");
  EXPECT_EQ(Succeed("BatchClassify", "",
                    json{{"contents", {ring64}}}.dump())["classifications"][0]["label"],
            "ring");

  const json scene = Succeed("Detect", "minConfidence=0.25&draw=true", ring)["detections"];
  EXPECT_EQ(scene["objects"][0]["label"], "ring");
  EXPECT_NE(scene["drawing"], "");
  EXPECT_EQ(Succeed("BatchDetect", "",
                    json{{"contents", {ring64}}}.dump())["detections"][0]["objects"][0],
            scene["objects"][0]);

  EXPECT_EQ(Succeed("ImportModel", "", Call("ExportModel").body)["model"]["fingerprint"],
            Succeed("GetModel")["model"]["fingerprint"]);
  EXPECT_EQ(Succeed("ActivateModel")["model"]["name"], "collections/parts/models/1");
  EXPECT_EQ(Succeed("RollBackModel")["model"]["name"], "collections/parts/models/2");
  Succeed("DeleteModel");
  EXPECT_EQ(Succeed("ListModels")["models"].size(), 1);

  EXPECT_EQ(
      Succeed("BatchUpdateImages", "", R"({"ids": ["copy"], "label": "o"})")["images"][0]["label"],
      "o");
  Succeed("BatchDeleteImages", "", R"({"ids": ["copy"]})");
  EXPECT_THAT(Call("GetImage", "id=copy").Failure(), StartsWith("404 NOT_FOUND"));
  EXPECT_EQ(Succeed("SetBackbone", "title=tiny&preprocessorConfig=%7B%22size%22:32%7D",
                    TinyBackbone().Make().SerializeAsString())["backbone"]["width"],
            32);
  Succeed("DeleteBackbone");
  Succeed("DeleteCollection");
  EXPECT_EQ(Succeed("ListCollections")["collections"], json::array());

  for (const auto& [id, operation] : operations_) EXPECT_TRUE(called_.contains(id)) << id;
}

TEST_F(Gateway, AnErrorHasItsReason) {
  Succeed("AddImage", "id=ring", ShapePng("ring", 0));
  EXPECT_EQ(Call("GetImage", "id=absent").Json()["error"]["details"], json::parse(R"([{
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    "reason": "IMAGE_NOT_FOUND", "domain": "bocage"}])"));
}

TEST_F(Gateway, ParametersReachNestedFieldsAndStayText) {
  AddShapes();
  const std::string ring = ShapePng("ring", 0);
  Succeed("AddImage", "id=a=b%26%3F%25+%C3%A9&label=%3Cb%3E%0A&metadata=k=v=w&metadata=lot=7",
          ring);
  const json image = Succeed("ListImages", "metadata=lot=7")["images"].at(0);
  EXPECT_EQ(image["id"], "a=b&?% é");
  EXPECT_EQ(image["label"], "<b>\n");
  EXPECT_EQ(image["metadata"], (json{{"k", "v=w"}, {"lot", "7"}}));

  const auto matches = [&](const std::string& query, const std::string& body) {
    return Succeed("Search", query, body)["result"]["matches"];
  };
  EXPECT_EQ(matches("labels=wedge&k=20", ring).size(), 6);
  EXPECT_EQ(matches("copies=false&k=20", ring).size(), 20);
  EXPECT_LT(matches("copies=true&k=20", ring).size(), 20);
  EXPECT_EQ(matches("imageId=ring/0&signature.distance=DISTANCE_HISTOGRAM", "")[0]["image"], image);
  EXPECT_NE(matches("region.x=2&region.y=2&region.width=30&region.height=30", ring),
            matches("", ring));
}

TEST_F(Gateway, BadRequestsAreToldWhatIsWrong) {
  const std::string ring = ShapePng("ring", 0);
  const auto expect = [](const Reply& reply, const std::string& start, const std::string& words) {
    EXPECT_THAT(reply.Failure(), testing::AllOf(StartsWith(start), HasSubstr(words)));
  };
  const std::string invalid = "400 INVALID_ARGUMENT";
  expect(Call("Classify", "", ring), "400 FAILED_PRECONDITION", "model");
  expect(Call("AddImage", "id=a", "not a picture"), invalid, "image");
  expect(Call("AddImage", "", ring), invalid, "id");
  expect(Call("AddImage", "id=%FF", ring), invalid, "UTF-8");
  expect(Call("AddImage", "id=a&metadata=b", ring), invalid, "KEY=VALUE");
  expect(Call("Search", "kay=1", ring), invalid, "imageId, region.x");
  expect(Call("Search", "k=many", ring), invalid, "many");
  expect(Call("Search", "k=1&k=2", ring), invalid, "once");
  expect(Call("Search", "copies=yes", ring), invalid, "true or false");
  expect(Call("Search", "copies=true&byModel=true", ring), invalid, "oneof");
  expect(Call("Search", "imageId=a", ring), invalid, "not both");
  expect(Call("CreateTrainingRun", "trees=5"), invalid, "JSON body");
  expect(Call("CreateTrainingRun", "", R"({"tres": 5})"), invalid, "tres");
  expect(Call("CreateTrainingRun", "", ring), invalid, "JSON body");
  expect(Call("BatchAddImages", "", "{\"images\":" + std::string(100'000, '[')), invalid, "JSON");
  expect(Call("WatchTrainingRun"), "404 NOT_FOUND", "run");
  expect(server_.Send("GET", "/v1/collections/%FF"), invalid, "UTF-8");
  expect(server_.Send("GET", "/v1/collections/a.b"), invalid, "collection");
  expect(server_.Send("GET", "/v1/collections/a/nothing"), "404", "openapi.json");
  expect(server_.Send("GET", "/../console/console.cc"), "404", "openapi.json");
  expect(server_.Send("GET", "/v1/collections/a:search"), "405", "POST");
  expect(server_.Send("GET", '/' + std::string(9000, 'a')), "414", "too long");
  expect(server_.Send("POST", "/v1/collections/a:search", ring,
                      {{"Content-Type", "multipart/form-data; boundary=x"}}),
         "415", "--data-binary");
  EXPECT_EQ(Succeed("ListCollections")["collections"], json::array());
}

TEST(Routes, ReachEveryMethodOfTheirServices) {
  std::set<const google::protobuf::MethodDescriptor*> routed;
  for (const console::Endpoint& endpoint :
       Ok(console::Endpoint::All(*google::protobuf::DescriptorPool::generated_pool()))) {
    routed.insert(endpoint.method);
  }
  for (const auto* method : routed) {
    for (int i = 0; i < method->service()->method_count(); ++i) {
      EXPECT_TRUE(routed.contains(method->service()->method(i)))
          << method->service()->method(i)->full_name();
    }
  }
}

}  // namespace
}  // namespace bocage::test
