#include "console/routes.h"

namespace bocage::console {

std::span<const Route> Routes() {
  static const std::string kCollection = "/v1/collections/{collection}";
  static const std::vector<Route> kRoutes = {
      {"GET", "/v1/collections", "CollectionService.ListCollections"},
      {"GET", kCollection, "CollectionService.GetCollection"},
      {"DELETE", kCollection, "CollectionService.DeleteCollection"},
      {"POST", kCollection + "/backbone:set", "CollectionService.SetBackbone", "content"},
      {"DELETE", kCollection + "/backbone", "CollectionService.DeleteBackbone"},

      {.verb = "GET",
       .path = kCollection + "/images",
       .method = "ImageService.ListImages",
       .flattened = {"filter"}},
      {"GET", kCollection + "/images:get", "ImageService.GetImage"},
      {.verb = "GET",
       .path = kCollection + "/images:thumbnail",
       .method = "ImageService.GetImage",
       .defaults = "thumbnailSide=384",
       .result = "thumbnail",
       .media_type = "image/jpeg",
       .operation = "GetThumbnail",
       .summary = "Returns a stored image's picture, by default of at most 384 pixels a side."},
      {.verb = "POST",
       .path = kCollection + "/images:add",
       .method = "ImageService.BatchAddImages",
       .body = "images.content",
       .flattened = {"images"},
       .result = "results",
       .operation = "AddImage",
       .summary = "Stores one image, which is on disk and searchable when the call returns."},
      {"POST", kCollection + "/images:batchAdd", "ImageService.BatchAddImages", "*"},
      {"POST", kCollection + "/images:batchUpdate", "ImageService.BatchUpdateImages", "*"},
      {"POST", kCollection + "/images:batchDelete", "ImageService.BatchDeleteImages", "*"},

      {"POST", kCollection + ":classify", "RecognitionService.Classify", "content", {"options"}},
      {"POST", kCollection + ":batchClassify", "RecognitionService.BatchClassify", "*"},
      {"POST", kCollection + ":detect", "RecognitionService.Detect", "content", {"options"}},
      {"POST", kCollection + ":batchDetect", "RecognitionService.BatchDetect", "*"},

      {"POST",
       kCollection + ":search",
       "SearchService.Search",
       "query.content",
       {"query", "options", "options.filter"}},
      {"POST", kCollection + ":batchSearch", "SearchService.BatchSearch", "*"},
      {"POST", kCollection + ":batchComputeVectors", "SearchService.BatchComputeVectors", "*"},
      {"POST", kCollection + ":findDuplicates", "SearchService.FindDuplicates", "*"},
      {"GET", kCollection + "/dismissals", "SearchService.ListDismissals"},
      {"POST", kCollection + "/dismissals:batchCreate", "SearchService.BatchCreateDismissals", "*"},
      {"POST", kCollection + "/dismissals:batchDelete", "SearchService.BatchDeleteDismissals", "*"},
      {"POST", kCollection + ":reindex", "SearchService.Reindex"},
      {"POST", kCollection + ":learnCosts", "SearchService.LearnCosts"},

      {"POST", kCollection + "/trainingRuns", "TrainingService.CreateTrainingRun", "*"},
      {"GET", kCollection + "/trainingRuns", "TrainingService.ListTrainingRuns"},
      {"GET", kCollection + "/trainingRuns/{trainingRun}", "TrainingService.GetTrainingRun"},
      {"GET", kCollection + "/trainingRuns/{trainingRun}:watch",
       "TrainingService.WatchTrainingRun"},
      {"POST", kCollection + "/trainingRuns/{trainingRun}:cancel",
       "TrainingService.CancelTrainingRun"},

      {"GET", kCollection + "/models", "ModelService.ListModels"},
      {"POST", kCollection + "/models:import", "ModelService.ImportModel", "content"},
      {"POST", kCollection + "/models:rollBack", "ModelService.RollBackModel"},
      {"GET", kCollection + "/models/{model}", "ModelService.GetModel"},
      {"DELETE", kCollection + "/models/{model}", "ModelService.DeleteModel"},
      {"POST", kCollection + "/models/{model}:activate", "ModelService.ActivateModel"},
      {.verb = "GET",
       .path = kCollection + "/models/{model}:export",
       .method = "ModelService.ExportModel",
       .result = "content",
       .media_type = "application/octet-stream"},
  };
  return kRoutes;
}

}  // namespace bocage::console
