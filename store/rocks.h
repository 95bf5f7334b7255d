// The bridge to RocksDB, for this folder only.
#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>
#include <string>

#include "core/base/reason.h"
#include "store/batch.h"
#include "store/watermarks.h"

namespace bocage::store {

Status FromRocks(const rocksdb::Status& status);

StatusOr<rocksdb::WriteBatch> ToRocks(const Batch& batch);

rocksdb::Options RocksOptions();

StatusOr<std::unique_ptr<rocksdb::DB>> OpenToWrite(const rocksdb::Options& options,
                                                   const std::filesystem::path& folder);

// Opens a database to read, which changes no file. Fails if it is behind `marks`.
StatusOr<std::unique_ptr<rocksdb::DB>> OpenToRead(const std::filesystem::path& folder,
                                                  const Watermarks& marks);

// Makes a database whose files are in `memory`, which must outlive it.
StatusOr<std::unique_ptr<rocksdb::DB>> OpenInMemory(rocksdb::Env& memory);
Status WriteWithoutLog(rocksdb::DB& db, const Batch& batch);

// One of rocksdb::DB::Properties.
uint64_t IntProperty(rocksdb::DB& db, const std::string& property);

// What is only in memory and the log so far, and what is in table and blob files.
uint64_t UnflushedBytes(rocksdb::DB& db);
uint64_t FlushedBytes(rocksdb::DB& db);

// What the disk must have free to flush, and to rewrite files: without that, deleting could never
// make room.
inline constexpr uint64_t kMaxRewritingBytes = 256'000'000;
uint64_t WorkingBytes(rocksdb::DB& db);

// The least key after all those that start with `prefix`. Every key starts with an ASCII character.
std::string EndOfPrefix(std::string prefix);

}  // namespace bocage::store
