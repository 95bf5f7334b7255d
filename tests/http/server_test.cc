#include "http/server.h"

#include <absl/cleanup/cleanup.h>
#include <sys/resource.h>

#include <boost/algorithm/hex.hpp>
#include <list>

#include "tests/console/http.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

using boost::algorithm::unhex;

using namespace std::string_literals;
using testing::EndsWith;
using testing::Not;
using testing::StartsWith;

constexpr const char* kGet = "GET /hello HTTP/1.1\r\n\r\n";
constexpr int kLargeBytes = 32 << 20;  // More than sockets hold.

void CountDown(int from, const http::Respond& respond) {
  http::Response response = http::Content("text/plain", std::to_string(from));
  if (from > 1) response.next = std::bind_front(CountDown, from - 1);
  respond(std::move(response));
}

StatusOr<http::Action> Handle(const http::Request& request) {
  if (request.path == "/hello") return http::Content("text/plain", "hello.");
  if (request.path == "/throw") throw std::runtime_error("thrown.");
  const auto answer = [path = request.path](const std::string& body, const std::stop_token&,
                                            const http::Respond& respond) {
    if (path == "/stream") {
      CountDown(3, respond);
    } else {
      respond(http::Content("text/plain",
                            path == "/large" ? std::string(kLargeBytes, 'x') : '<' + body + '>'));
    }
    return OkStatus();
  };
  return http::Deferred{.max_body_bytes = 1 << 20, .answer = answer};
}

std::string Post(const std::string& headers, const std::string& body) {
  return fmt::format("POST /echo HTTP/1.1\r\n{}\r\n\r\n{}", headers, body);
}

class HttpServer : public testing::Test {
 protected:
  int port() {
    if (server_ == nullptr) server_ = Ok(http::Server::Start(options_, Handle));
    return server_->address().port;
  }

  // Returns what comes until `mark` has or, with none, until the server closes.
  std::string Ask(const std::string& request, std::string_view mark = "") {
    const RawClient client(port());
    client.Send(request);
    return client.Receive(mark);
  }

  std::string AskEncoded(const std::string& encoding, const std::string& body) {
    return Ask(Post(fmt::format("Connection: close\r\nContent-Encoding: {}\r\nContent-Length: {}",
                                encoding, body.size()),
                    body));
  }

  http::ServerOptions options_{.listen = {"127.0.0.1", 0}};
  std::unique_ptr<http::Server> server_;
};

TEST_F(HttpServer, AnswersPipelinedRequestsInOrder) {
  const std::string answers =
      Ask(Post("Content-Length: 3", "one") + "HEAD /hello HTTP/1.1\r\n\r\n" +
          "HEAD /stream HTTP/1.1\r\n\r\n" + "GET /stream HTTP/1.1\r\n\r\n" +
          Post("Transfer-Encoding: chunked\r\nConnection: close",
               "1;a=b\r\nt\r\n2\r\nwo\r\n0\r\nTrailer: x\r\n\r\n"));
  const std::string ok = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n";
  EXPECT_THAT(answers, StartsWith(ok + "Content-Length: 5\r\n\r\n<one>" +           //
                                  ok + "Content-Length: 6\r\n\r\n" + ok + "\r\n" +  //
                                  ok + "Transfer-Encoding: chunked\r\n\r\n" +
                                  "1\r\n3\r\n1\r\n2\r\n1\r\n1\r\n0\r\n\r\nHTTP/1.1 200"));
  EXPECT_THAT(answers, EndsWith("\r\n\r\n<two>"));
}

TEST_F(HttpServer, EndsAStreamToAnOldClientByClosing) {
  EXPECT_THAT(Ask("GET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"),
              EndsWith("\r\n\r\n321"));
}

TEST_F(HttpServer, AsksForABodyThatWaitsToBeWanted) {
  const RawClient client(port());
  client.Send(Post("Expect: 100-continue\r\nContent-Length: 2", ""));
  EXPECT_EQ(client.Receive("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  client.Send("ab");
  EXPECT_THAT(client.Receive(">"), EndsWith("<ab>"));
}

TEST_F(HttpServer, RefusesABodyWhoseEndIsInDoubt) {
  for (const char* headers :
       {"Content-Length: 5\r\nTransfer-Encoding: chunked", "Content-Length: 5\r\nContent-Length: 6",
        "Transfer-Encoding: chunked\r\nContent-Length: 5", "Transfer-Encoding: gzip",
        "Content-Length: -5", "Content-Length: 99999999999999999999999"}) {
    const std::string answer = Ask(Post(headers, "0\r\n\r\n"s + kGet));
    EXPECT_THAT(answer, StartsWith("HTTP/1.1 400")) << headers;
    EXPECT_THAT(answer, Not(HasSubstr("hello"))) << headers;
  }
  EXPECT_THAT(Ask(Post("Transfer-Encoding: chunked", "junk\r\n")), StartsWith("HTTP/1.1 400"));
}

TEST_F(HttpServer, BoundsHeadersHoweverShortEachIs) {
  std::string request = "GET /hello HTTP/1.1\r\n";
  while (request.size() < 200'000) request += "a: b\r\n";
  EXPECT_THAT(Ask(request + "\r\n", "}}"), StartsWith("HTTP/1.1 400"));
}

TEST_F(HttpServer, UndoesContentEncodingsWithinTheLimit) {
  const std::string gzip = unhex(std::string("1f8b08000000000002034b4c4a0600c241243503000000"));
  const std::string brotli = unhex(std::string("0b018061626303"));
  const std::string brotli_of_2_mib = unhex(std::string("9bffff1ff825f0e2b14020f7fe03"));
  EXPECT_THAT(AskEncoded("gzip", gzip + gzip), EndsWith("<abcabc>"));
  EXPECT_THAT(AskEncoded("br", brotli), EndsWith("<abc>"));
  EXPECT_THAT(AskEncoded("br", brotli_of_2_mib), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(AskEncoded("gzip", gzip.substr(0, gzip.size() - 1)), HasSubstr("cut short"));
  EXPECT_THAT(AskEncoded("br", brotli.substr(0, brotli.size() - 1)), HasSubstr("cut short"));
  EXPECT_THAT(AskEncoded("zstd", "abc"), StartsWith("HTTP/1.1 415"));
}

TEST_F(HttpServer, AnExceptionFailsOneRequest) {
  EXPECT_THAT(Ask("GET /throw HTTP/1.1\r\n\r\n"s + kGet, "hello."),
              testing::AllOf(StartsWith("HTTP/1.1 500"), EndsWith("hello.")));
}

TEST_F(HttpServer, AnswersBesideUnfinishedUploadsAndThenFinishesThem) {
  std::list<RawClient> slow;
  for (int i = 0; i < 200; ++i) slow.emplace_back(port()).Send(Post("Content-Length: 2", "a"));
  EXPECT_THAT(Ask(Post("Content-Length: 1", "c"), ">"), EndsWith("<c>"));
  for (const RawClient& client : slow) {
    client.Send("b");
    EXPECT_THAT(client.Receive(">"), EndsWith("<ab>"));
  }
}

TEST_F(HttpServer, LosesNoneOfABurstPastItsLimit) {
  options_.max_connections = 8;
  std::list<RawClient> burst;
  for (int i = 0; i < 300; ++i) burst.emplace_back(port()).Send(Post("Content-Length: 1", "a"));
  for (; !burst.empty(); burst.pop_front())
    EXPECT_THAT(burst.front().Receive(">"), EndsWith("<a>"));
}

TEST_F(HttpServer, WhenFullClosesTheConnectionThatHasBeenSilentLongest) {
  options_.max_connections = 2;
  const RawClient idle(port());
  idle.Send(kGet);
  idle.Receive("hello.");
  const RawClient uploading(port());
  uploading.Send(Post("Content-Length: 2", "a"));
  EXPECT_THAT(Ask(kGet), EndsWith("hello."));
  EXPECT_EQ(idle.Receive(), "");
  uploading.Send("b");
  EXPECT_THAT(uploading.Receive(">"), EndsWith("<ab>"));
}

TEST_F(HttpServer, ClosesOnAClientThatStalls) {
  options_.client_timeout = std::chrono::milliseconds(200);
  for (const std::string& start : {""s, "GET /hel"s, Post("Content-Length: 2", "a")}) {
    EXPECT_EQ(Ask(start), "");
  }
}

TEST_F(HttpServer, AnUnreadResponseCountsAgainstTheBudget) {
  options_.max_body_bytes = kLargeBytes / 2;
  const RawClient slow(port());
  slow.Send("GET /large HTTP/1.1\r\n\r\n"s + Post("Content-Length: 1", "a"));
  slow.Receive("xxx");
  EXPECT_THAT(Ask(Post("Content-Length: 1", "b"), "}}"), StartsWith("HTTP/1.1 429"));
  EXPECT_THAT(Ask(kGet, "hello."), EndsWith("hello."));
  EXPECT_THAT(slow.Receive(">"), EndsWith("<a>"));
}

TEST_F(HttpServer, StopsBesideAClientThatDoesNotRead) {
  const RawClient slow(port());
  slow.Send("GET /large HTTP/1.1\r\n\r\n");
  slow.Receive("xxx");
  server_.reset();
  EXPECT_LT(slow.Receive().size(), kLargeBytes / 2);
}

TEST_F(HttpServer, AcceptsAgainOnceThereAreDescriptors) {
  const RawClient earlier(port());
  earlier.Send(kGet);
  earlier.Receive("hello.");
  std::optional<RawClient> client;
  {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const absl::Cleanup restore = [&] { setrlimit(RLIMIT_NOFILE, &usual); };
    // The client takes the last descriptor.
    const int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    const rlimit tight{static_cast<rlim_t>(lowest_free + 1), usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &tight), 0);
    client.emplace(port()).Send(kGet);
    for (int i = 0; i < 3; ++i) {
      earlier.Send(kGet);
      EXPECT_THAT(earlier.Receive("hello."), EndsWith("hello."));
    }
  }
  EXPECT_THAT(client->Receive("hello."), EndsWith("hello."));
}

TEST_F(HttpServer, DoesNotShareItsPort) {
  options_.listen.port = port();
  EXPECT_TRUE(Fails(http::Server::Start(options_, Handle), Code::kUnavailable, "in use"));
}

}  // namespace
}  // namespace bocage::test
