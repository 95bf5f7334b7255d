#include "cli/commands/python.h"
#include "cli/commands/serve.h"
#include "cli/flags/parser.h"
#include "rpc/address.h"

namespace bocage::cli {
namespace {

constexpr int kMegabyte = 1 << 20;

void AddMonitoring(CLI::App& command, DaemonOptions* options) {
  using monitoring::Level;
  const std::string group = "Monitoring";
  AddAddress(command, "--metrics", options->metrics,
             "Where to serve /metrics, /livez and /readyz over HTTP")
      ->group(group);
  AddChoice<Level>(
      command, "--log-level",
      {{"debug", Level::kDebug},
       {"info", Level::kInfo},
       {"warning", Level::kWarning},
       {"error", Level::kError}},
      [=](Level level) { options->log.min_level = level; },
      "debug, info (default), warning or error")
      ->group(group);
  AddChoice<bool>(
      command, "--log-format", {{"text", false}, {"json", true}},
      [=](bool json) { options->log.json = json; }, "text (default) or json")
      ->group(group);
}

void AddSecurityFlags(CLI::App& command, ServerSecrets& secrets) {
  const auto add = [&](const std::string& name, std::string& path, const std::string& help) {
    return AddFile(command, name, path, help)->group("Server security");
  };
  CLI::Option* certificate =
      add("--tls-cert", secrets.certificate, "The server's TLS certificate chain, in PEM");
  certificate->needs(
      add("--tls-key", secrets.key, "The server's TLS private key, in PEM")->needs(certificate));
  add("--reader-tokens", secrets.reader_tokens,
      "Bearer tokens, one a line, that may query, replicate and back up");
  add("--writer-tokens", secrets.writer_tokens,
      "Bearer tokens that may also add, delete and train");
  add("--worker-tokens", secrets.worker_tokens, "Bearer tokens that may only run tasks");
}

void AddLimitFlags(CLI::App& command, coordinator::Options* server) {
  const auto add = [&](const std::string& name, const std::function<void(int)>& set, int most,
                       const std::string& help) {
    AddNumber(command, name, set, 1, most, help)->group("Limits");
  };
  add(
      "--max-calls", [=](int calls) { server->max_calls = calls; }, 100'000,
      "Maximum concurrent queries (default: 8 per thread, at least 32)");
  add(
      "--request-mb", [=](int64_t size) { server->max_request_bytes = size * kMegabyte; },
      1'000'000, "Memory for requests in progress, in MiB (default: 1024)");
  add(
      "--backlog-mb", [=](int64_t size) { server->max_backlog_bytes = size * kMegabyte; },
      1'000'000, "Memory for the replication log, in MiB (default: 128)");
  add(
      "--lease-seconds", [=](int time) { server->lease_time = std::chrono::seconds(time); }, 3600,
      "Reassign a silent worker's tasks after this long (default: 10)");
}

void DefineServe(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "serve", Serve, "Serve a database, and coordinate its workers",
                    "  bocage serve --db parts.db --http 127.0.0.1:7412\n"
                    "  bocage serve --local-workers 0     leave training to `bocage worker`\n"
                    "  bocage serve --follow 127.0.0.1:7411 --db copy --listen 127.0.0.1:7421\n"
                    "  bocage serve --listen 0.0.0.0:7411 --tls-cert tls.crt --tls-key tls.key "
                    "--writer-tokens w.txt");
  coordinator::Options& server = options.coordinator;
  server.listen = rpc::kDefaultAddress;
  AddAddress(command, "--listen", server.listen,
             fmt::format("Where to serve gRPC (default: {})", server.listen));
  AddAddress(command, "--http", options.http, "Where to serve the web console and the HTTP API");
  AddNumber(
      command, "--local-workers",
      [workers = &options.local_workers](int count) { *workers = count; }, 0, kMaxThreads,
      "Worker threads in this process (default: as --threads)");
  AddAddress(command, "--follow", server.follow,
             "Be a read replica of this coordinator, with a copy in --db");
  AddFile(command, "--address-file", options.address_file,
          "Write the gRPC address to this file, and delete it on exit");
  parser.AddDatabase(command);
  parser.AddThreads(command);
  AddSecurityFlags(command, options.secrets);
  parser.AddCredentials(command);
  AddMonitoring(command, &options);
  AddLimitFlags(command, &server);
}

void DefineWorker(Parser& parser) {
  auto [command, options] =
      parser.Define(parser.app(), "worker", Work, "Train and index for a coordinator",
                    "  bocage worker --coordinator 127.0.0.1:7411 --threads 4");
  options.coordinator = rpc::kDefaultAddress;
  AddAddress(command, "--coordinator", options.coordinator,
             fmt::format("The coordinator's address (default: {})", options.coordinator));
  AddAddress(command, "--replicas", options.replicas,
             "Fetch pictures from the read replicas at this address, when they have them");
  parser.AddThreads(command);
  AddNumber(
      command, "--cache-mb",
      [bytes = &options.cache_bytes](size_t size) { *bytes = size * kMegabyte; }, 0, 1'000'000,
      "Memory for cached training images, in MiB (default: 256)");
  parser.AddCredentials(command);
  AddMonitoring(command, &options);
}

// The empty group hides a command.
void DefinePythonsCommands(Parser& parser) {
  auto [serving, server] = parser.Define(parser.app(), "private-server", ServePrivately,
                                         "Serve a database to the Python package", "");
  AddFolder(*serving.group(""), "--db", server.database, "The database (default: a temporary one)");
  serving.add_flag("--read-only", server.read_only, "Share the database with other readers");
  parser.AddThreads(serving);

  auto [listing, list] = parser.Define(parser.app(), "list-images", ListImageFiles,
                                       "Read a list or annotations for the Python package", "");
  AddArgument(*listing.group(""), "PATH", list.path, "A list, an annotation file or a folder");
  AddChoice<BoxRules::Purpose>(
      listing, "--purpose",
      {{"add", BoxRules::Purpose::kAdding},
       {"train", BoxRules::Purpose::kTraining},
       {"evaluate", BoxRules::Purpose::kEvaluating}},
      [purpose = &list.purpose](BoxRules::Purpose chosen) { *purpose = chosen; },
      "Read boxes as this command does: add, train or evaluate");
  listing.add_flag("--boxes", list.boxes, "Read boxes although the folders look like classes");
}

}  // namespace

void DefineClusterCommands(Parser& parser) {
  DefineServe(parser);
  DefineWorker(parser);
  DefinePythonsCommands(parser);
}

}  // namespace bocage::cli
