#include "cli/temporary_folder.h"

#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

// A handler may not remove files, so it wakes a thread that does.
sem_t time_to_remove;
std::atomic<int> caught_signal;

void RequestRemoval(int signal) {
  caught_signal = signal;
  sem_post(&time_to_remove);
}

}  // namespace

StatusOr<std::unique_ptr<TemporaryFolder>> TemporaryFolder::Create() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "bocage-XXXXXX";
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (!error) return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(name));
  return Error(Code::kFailedPrecondition, "cannot make a temporary folder: {}; check TMPDIR",
               error.message());
}

TemporaryFolder::TemporaryFolder(fs::path path) : path_(std::move(path)) {
  sem_init(&time_to_remove, 0, 0);
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    earlier_handlers_[signal] = std::signal(signal, RequestRemoval);
    if (earlier_handlers_[signal] == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  remover_ = std::thread([this] {
    while (sem_wait(&time_to_remove) != 0) continue;
    Remove();
    for (const auto& [signal, handler] : earlier_handlers_) std::signal(signal, handler);
    if (caught_signal != 0) std::raise(caught_signal);
  });
}

TemporaryFolder::~TemporaryFolder() {
  sem_post(&time_to_remove);
  remover_.join();
}

void TemporaryFolder::Remove() const {
  // Under another name, it gets no new files from the threads that are still at work.
  const fs::path renamed = path_.string() + "-removed";
  std::error_code error;
  fs::rename(path_, renamed, error);
  fs::remove_all(error ? path_ : renamed, error);
}

}  // namespace bocage::cli
