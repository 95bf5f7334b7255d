// The help, and what is said of wrong usage.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

namespace bocage::cli {

std::shared_ptr<CLI::Formatter> MakeHelpFormatter();

// Only lists `help` among the commands; ResolveCommand does its work.
void DefineHelp(CLI::App& app);

// Turns `help COMMAND` into `COMMAND --help`. Throws a CLI::ParseError for a command that does not
// exist, with the one that was probably meant.
std::vector<std::string> ResolveCommand(const CLI::App& app, std::vector<std::string> arguments);

std::string ExplainWrongUsage(const CLI::App* app, const CLI::Error& error);

}  // namespace bocage::cli
