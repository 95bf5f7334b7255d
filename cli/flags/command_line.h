#pragma once

namespace bocage::cli {

// Returns the exit status: 0 if all was done, 1 if something failed, 2 for wrong usage.
int RunCommandLine(int argc, const char* const* argv);

}  // namespace bocage::cli
