#pragma once

#include <optional>
#include <string>

#include "bocage/v1/search.pb.h"
#include "coordinator/library/shelf.h"
#include "imaging/decode.h"

namespace bocage::coordinator {

// What a query shows.
struct Subject {
  static StatusOr<Subject> Of(const v1::Query& query, const store::ImageStore& images);

  // A whole stored image has its stored feature, which was made before its picture was packed.
  template <typename T>
  StatusOr<T> Get(Feature feature, const store::ImageStore& images) const {
    if (stored_id.empty() || !record) return T::Of(picture);
    ASSIGN_OR_RETURN(const std::string bytes, images.GetFeature(feature, stored_id));
    return Decode<T>(bytes, "stored feature");
  }

  Picture picture;
  imaging::Region frame;              // Where the picture lies in the query's original.
  std::optional<ImageRecord> record;  // Absent for a region.
  std::string stored_id;              // Empty for a file.
};

}  // namespace bocage::coordinator
