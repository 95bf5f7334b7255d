#include "cli/flags/parser.h"

#include <algorithm>
#include <thread>

#include "core/signature/binarisation.h"
#include "rpc/names.h"
#include "rpc/transport.h"

namespace bocage::cli {
namespace {

constexpr int kUsageError = 2;

std::string CheckAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  uint16_t port = 0;
  const bool valid = colon != std::string::npos && colon > 0 && !address.starts_with("http:") &&
                     CLI::detail::lexical_cast(address.substr(colon + 1), port);
  return valid ? "" : fmt::format("expected HOST:PORT, such as {}", rpc::kDefaultAddress);
}

}  // namespace

Parser::Parser() {
  common_.threads =
      std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMostThreads);
  app_.require_subcommand(0, 1);
  app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
}

CLI::App& Parser::DefineGroup(const std::string& name, const std::string& summary,
                              const std::string& examples) {
  return *app_.add_subcommand(name, summary)
              ->group("Commands")
              ->require_subcommand(1)
              ->footer("Examples:\n" + examples);
}

CLI::Option* Parser::AddDatabase(CLI::App& command) {
  return command.add_option("--db", common_.database, "The database folder (default: bocage.db)")
      ->type_name("DIR");
}

void Parser::AddThreads(CLI::App& command) {
  AddNumber(
      command, "--threads", [this](int threads) { common_.threads = threads; }, 1, kMostThreads,
      "Threads in this process (default: one for each core)");
}

void Parser::AddJson(CLI::App& command) {
  command.add_flag("--json", json_, "Print one JSON object a line");
}

void Parser::AddCommon(CLI::App& command) {
  CLI::Option* database = AddDatabase(command);
  AddAddress(command, "--server", common_.server, "Use this coordinator in place of a database")
      ->excludes(database);
  command.add_option("--collection", common_.collection, "The set of images and models to use")
      ->type_name("NAME")
      ->check([](const std::string& name) { return MessageOf(rpc::CheckCollectionId(name)); });
  AddThreads(command);
  AddJson(command);
}

int Parser::Run(int argc, const char* const* argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kUsageError;
  }
  if (!chosen_) {
    fmt::print(stderr, "{}", app_.help());
    return kUsageError;
  }
  Output output(json_);
  if (const Status status = chosen_(output); !status.ok()) output.Fail(MessageOf(status));
  return output.Finish() ? 0 : 1;
}

CLI::Option* AddPaths(CLI::App& command, std::vector<std::string>& paths) {
  return command.add_option("PATH", paths, "Image files, or folders of them")
      ->required()
      ->type_name("");
}

CLI::Option* AddPrune(CLI::App& command, bool& prune) {
  return command.add_flag("--prune", prune,
                          "Delete the folder's stored images whose files are gone");
}

CLI::Option* AddNumber(CLI::App& command, const std::string& name,
                       const std::function<void(int)>& set, int least, int most,
                       const std::string& help) {
  return command.add_option_function<int>(name, set, help)
      ->type_name("N")
      ->check(CLI::Range(least, most).description(""));
}

CLI::Option* AddAddress(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help) {
  return command.add_option(name, value, help)->type_name("HOST:PORT")->check(CheckAddress);
}

CLI::Option* AddSignatureFlags(CLI::App& command,
                               const std::function<v1::SignatureOptions*()>& options,
                               const std::string& purpose) {
  CLI::Option* distance = AddChoice<v1::Distance>(
      command, "--distance",
      {{"histogram", v1::DISTANCE_HISTOGRAM},
       {"ordered", v1::DISTANCE_ORDERED},
       {"levenshtein", v1::DISTANCE_LEVENSHTEIN}},
      [=](v1::Distance choice) { options()->set_distance(choice); },
      purpose + " histogram, ordered or levenshtein");
  const std::array flags = {
      AddChoice<v1::Costs>(
          command, "--costs",
          {{"hamming", v1::COSTS_HAMMING},
           {"structural", v1::COSTS_STRUCTURAL},
           {"learned", v1::COSTS_LEARNED}},
          [=](v1::Costs choice) { options()->set_costs(choice); },
          "hamming, structural or learned (default: learned, if any)"),
      AddNumber(
          command, "--points", [=](int points) { options()->set_points(points); }, 1, kMostPoints,
          "Points of each level (default: all, or 500 for levenshtein)"),
      AddNumber(
          command, "--levels", [=](int levels) { options()->set_levels(levels); }, 1,
          kSignatureLevels, "1 or 2 (default: 2)"),
      command.add_flag_callback(
          "--ignore-colour", [=] { options()->set_ignore_colour(true); }, "Compare masks alone")};
  const std::string group = "Simand and Jolion's signature";
  for (CLI::Option* flag : flags) flag->needs(distance)->group(group);
  return distance->group(group);
}

}  // namespace bocage::cli
