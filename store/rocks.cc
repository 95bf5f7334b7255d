#include "store/rocks.h"

#include <rocksdb/cache.h>
#include <rocksdb/file_checksum.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>
#include <rocksdb/wal_filter.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "core/base/bytes.h"

namespace bocage::store {
namespace {

using Properties = rocksdb::DB::Properties;

// What opening gives.
using OpenedDb =
    std::conditional_t<(ROCKSDB_MAJOR < 11), rocksdb::DB*, std::unique_ptr<rocksdb::DB>>;

// RocksDB's own log writer aborts the process when the disk is full.
class SilentLogger final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// Detects a gap in sequence numbers, left by a truncated log that is not the last.
class GapFinder final : public rocksdb::WalFilter {
 public:
  const char* Name() const override { return "GapFinder"; }

  WalProcessingOption LogRecordFound(unsigned long long /*log*/, const std::string& /*name*/,
                                     const rocksdb::WriteBatch& batch,
                                     rocksdb::WriteBatch* /*replacement*/,
                                     bool* /*replaced*/) override {
    const auto sequence = ByteReader(batch.Data()).Get<uint64_t>();
    found_ |= next_ != 0 && sequence > next_;
    next_ = sequence + batch.Count();
    return WalProcessingOption::kContinueProcessing;
  }

  bool found() const { return found_; }

 private:
  uint64_t next_ = 0;
  bool found_ = false;
};

}  // namespace

Status FromRocks(const rocksdb::Status& status) {
  if (status.ok()) return OkStatus();
  if (status.IsNoSpace()) {
    return Error(reason::kDiskFull, "the database's disk is full; make room and try again");
  }
  if (status.IsCorruption() || status.IsPathNotFound() || status.IsNotFound()) {
    return Error(reason::kDatabaseDamaged, "{}", status.ToString());
  }
  if (status.severity() >= rocksdb::Status::kFatalError) {
    return Error(Code::kInternal, "the database takes no writes until Bocage is restarted: {}",
                 status.ToString());
  }
  return Error(Code::kInternal, "the database failed: {}", status.ToString());
}

StatusOr<rocksdb::WriteBatch> ToRocks(const Batch& batch) {
  rocksdb::WriteBatch changes(/*reserved_bytes=*/batch.CountBytes());
  for (const auto& [action, key, value] : batch.changes()) {
    if (action == Batch::Action::kDeletePrefix) {
      RETURN_IF_ERROR(FromRocks(changes.DeleteRange(key, EndOfPrefix(key))));
    } else {
      RETURN_IF_ERROR(
          FromRocks(action == Batch::Action::kPut ? changes.Put(key, value) : changes.Delete(key)));
    }
  }
  return changes;
}

rocksdb::Options RocksOptions() {
  rocksdb::Options options;
  options.info_log = std::make_shared<SilentLogger>();
  // The default mode drops everything after a damaged record without a word.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.file_checksum_gen_factory = rocksdb::GetFileChecksumGenCrc32cFactory();
  options.db_host_id = "";  // Or every table file names the machine.
  options.compression = rocksdb::kLZ4Compression;
  // Later versions of RocksDB have defaults that Debian 12's cannot read.
  rocksdb::BlockBasedTableOptions tables;
  tables.format_version = 5;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(tables));
  // Pictures and models stay out of compactions.
  options.enable_blob_files = true;
  options.min_blob_size = 4096;
  options.enable_blob_garbage_collection = true;
  // A run's workers all ask for the same pictures at about the same time.
  options.blob_cache = rocksdb::NewLRUCache(32 << 20);
  // Small enough to be rewritten on a disk that is nearly full.
  options.blob_file_size = 16 << 20;
  // What waits in memory is measured in these, and the disk must have room for it.
  options.arena_block_size = 64 << 10;
  // Or each log takes 70 MB from its first byte.
  options.allow_fallocate = false;
  // With no bound, a read-only open may pick an engine that takes every blob for missing.
  options.max_open_files = 512;
  options.max_file_opening_threads = 1;
  return options;
}

StatusOr<std::unique_ptr<rocksdb::DB>> OpenToWrite(const rocksdb::Options& options,
                                                   const std::filesystem::path& folder) {
  OpenedDb opened{};
  RETURN_IF_ERROR(FromRocks(rocksdb::DB::Open(options, folder, &opened)));
  return std::unique_ptr<rocksdb::DB>(std::exchange(opened, nullptr));
}

StatusOr<std::unique_ptr<rocksdb::DB>> OpenToRead(const std::filesystem::path& folder,
                                                  const Watermarks& marks) {
  GapFinder gaps;  // Used only while opening.
  rocksdb::Options options = RocksOptions();
  options.wal_filter = &gaps;
  OpenedDb opened{};
  RETURN_IF_ERROR(FromRocks(rocksdb::DB::OpenForReadOnly(options, folder, &opened)));
  std::unique_ptr<rocksdb::DB> db(std::exchange(opened, nullptr));
  if (IntProperty(*db, Properties::kMinLogNumberToKeep) < marks.first_log) {
    return Error(reason::kDatabaseDamaged, "the manifest in {} is truncated", folder.string());
  }
  if (gaps.found() || db->GetLatestSequenceNumber() < marks.sequence) {
    return Error(reason::kDatabaseDamaged,
                 "a log in {} is missing or truncated, and acknowledged writes are lost",
                 folder.string());
  }
  return db;
}

StatusOr<std::unique_ptr<rocksdb::DB>> OpenInMemory(rocksdb::Env& memory) {
  rocksdb::Options options = RocksOptions();
  options.env = &memory;
  options.create_if_missing = true;
  // A flush would only copy from memory to memory.
  options.write_buffer_size = size_t{4} << 30;
  options.avoid_flush_during_shutdown = true;
  return OpenToWrite(options, "/memory");
}

Status WriteWithoutLog(rocksdb::DB& db, const Batch& batch) {
  ASSIGN_OR_RETURN(rocksdb::WriteBatch changes, ToRocks(batch));
  rocksdb::WriteOptions options;
  options.disableWAL = true;
  return FromRocks(db.Write(options, &changes));
}

uint64_t IntProperty(rocksdb::DB& db, const std::string& property) {
  uint64_t value = 0;
  db.GetIntProperty(property, &value);
  return value;
}

uint64_t UnflushedBytes(rocksdb::DB& db) {
  return IntProperty(db, Properties::kCurSizeAllMemTables);
}

uint64_t FlushedBytes(rocksdb::DB& db) {
  return IntProperty(db, Properties::kLiveSstFilesSize) +
         IntProperty(db, Properties::kLiveBlobFileSize);
}

uint64_t WorkingBytes(rocksdb::DB& db) {
  return UnflushedBytes(db) + std::min(kMaxRewritingBytes, FlushedBytes(db) / 2);
}

std::string EndOfPrefix(std::string prefix) {
  prefix.erase(prefix.find_last_not_of('\xff') + 1);
  if (prefix.empty()) return "\xff";
  ++prefix.back();
  return prefix;
}

}  // namespace bocage::store
