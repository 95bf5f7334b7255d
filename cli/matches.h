// How `search`, `duplicates` and `images` print stored images.
#pragma once

#include <string>

#include "cli/output.h"
#include "client/client.h"

namespace bocage::cli {

// Takes an id, or the path that an image was added by.
StatusOr<v1::Image> FindStored(const Client& client, const std::string& id_or_path);

Json AsJson(const v1::Region& region);
Json AsJson(const v1::Image& image);
Json AsJson(const v1::Match& match);
// Its relation, its changes, and the facts of its file.
Json AsJson(const v1::DuplicateGroup::Member& member);

// "key=value, ..." in order of key.
std::string FormatMetadata(const v1::Image& image);
std::string FormatSize(const v1::Image& image);
// Empty if the record does not say.
std::string FormatFileSize(const v1::Image& image);
// Such as "JPEG quality 85, colour" or "PNG, grey".
std::string FormatEncoding(const v1::Image& image);

// Such as "identical", "copy: mirrored, turned 90°" or "same: at 40,10,200,300 in the query"; empty
// unless the match is one of these.
std::string FormatMatchKind(const v1::Match& match);
// Such as "identical", "copy: resized, grey", "edited: other colours" or "another shot".
std::string FormatRelation(const v1::DuplicateGroup::Member& member);

}  // namespace bocage::cli
