#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace bocage::rpc {

// A writer may do all that a reader may. A worker may do nothing but tasks.
enum class Role : uint8_t { kReader, kWriter, kWorker };

// The tokens of a file, which has one on each line, and at least one. An error quotes none.
StatusOr<std::vector<std::string>> ParseTokens(std::string_view file);

// A token that nobody can guess.
std::string MakeToken();

// Says who may do what. Until it is given a token, anyone may do anything.
class Tokens {
 public:
  void Grant(Role role, std::string_view token);

  bool empty() const { return granted_.empty(); }

  // `authorization` is the header: "Bearer TOKEN". Fails with UNAUTHENTICATED or PERMISSION_DENIED.
  Status Check(std::string_view authorization, Role role) const;

 private:
  // Digests, so that the time a look-up takes tells nothing of a token.
  std::set<std::pair<std::string, Role>> granted_;
};

}  // namespace bocage::rpc
