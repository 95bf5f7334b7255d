// Finds groups of duplicates, and holds them to the files that are on this machine now. One who
// keeps the first of each group and deletes the rest must never lose their only copy.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/input/image_file.h"

namespace bocage::cli {

struct DuplicateGroup {
  struct Member {
    std::string Name() const { return file != nullptr ? file->Name() : found.image().id(); }

    // Its `identical_to` is the name of an earlier member.
    v1::DuplicateGroup::Member found;
    const ImageFile* file = nullptr;  // Null for a stored image.
    bool gone = false;                // Its id is a path that this machine lacks.
  };

  std::vector<Member> members;  // The best first.
  // For a file that was checked against the collection: that file, and the stored copies of it that
  // are no members, as they were not compared with the first.
  const ImageFile* checked = nullptr;
  std::vector<std::string> others;
};

struct FoundDuplicates {
  std::vector<DuplicateGroup> groups;  // They point to the files that were given.
  int files_with_copies = 0;           // Of those that were checked against the collection.
};

// Groups the stored images or, given files, checks each against them.
StatusOr<FoundDuplicates> FindInCollection(const Client& client, std::span<const ImageFile> files,
                                           const DuplicatesOptions& options, const Common& common,
                                           Output& output);

// Groups the files among themselves, through a temporary database.
StatusOr<FoundDuplicates> FindAmongFiles(std::span<const ImageFile> files,
                                         const DuplicatesOptions& options, int threads,
                                         Output& output);

}  // namespace bocage::cli
