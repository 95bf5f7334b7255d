#pragma once

namespace bocage::cli {

// Changes the defaults of libraries that hold for the whole process. Call it before any thread
// starts.
void TuneProcess();

}  // namespace bocage::cli
