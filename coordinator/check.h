#pragma once

#include <functional>

#include "bocage/v1/database.pb.h"
#include "store/database.h"

namespace bocage::coordinator {

// Verifies a database's files, and all that it holds at this moment. `send` gets the findings and
// the progress, and ends the check by failing.
Status CheckDatabase(const store::Database& database,
                     const std::function<Status(const v1::CheckDatabaseResponse&)>& send);

}  // namespace bocage::coordinator
