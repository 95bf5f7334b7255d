#include <chrono>
#include <csignal>
#include <thread>

#include "tests/console/http.h"
#include "tests/fixtures/certificate.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

using testing::StartsWith;

constexpr const char* kList = "/v1/collections";
constexpr const char* kAdd = "/v1/collections/parts/images:add?id=a";

std::string PostHead(const std::string& path, const std::string& headers) {
  return fmt::format("POST {} HTTP/1.1\r\nHost: 127.0.0.1\r\n{}\r\n\r\n", path, headers);
}

// For a change that the server makes in its own time.
bool Eventually(const std::function<bool()>& holds) {
  for (int attempt = 0; attempt < 1200; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

TEST(HttpSites, OnlyNamesThatNoWebsiteCanHoldAreAnswered) {
  HttpServed loopback;
  HttpServed exposed({"--http", "0.0.0.0:0", "--insecure"});
  const auto status = [](HttpServed& server, const std::string& host) {
    return server.Send("GET", kList, "", {{"Host", host}}).status;
  };
  for (HttpServed* server : {&loopback, &exposed}) {
    for (const char* host : {"localhost:8080", "LOCALHOST", "127.0.0.1", "[::1]:80", "[::1]"}) {
      EXPECT_EQ(status(*server, host), 200) << host;
    }
    for (const char* host : {"site.example:8080", "localhost.example", "127.0.0.1.example"}) {
      EXPECT_EQ(status(*server, host), 403) << host;
    }
  }
  EXPECT_EQ(status(loopback, "bocage:7412"), 403);
  EXPECT_EQ(status(exposed, "bocage:7412"), 200);
  EXPECT_EQ(status(exposed, "bocage.shop.svc.cluster.local"), 200);
}

TEST(HttpSites, PagesOfOtherOriginsAreRefused) {
  HttpServed server;
  const auto status = [&](const std::string& name, const std::string& value) {
    return server.Send("POST", kAdd, ShapePng("ring", 0), {{name, value}}).status;
  };
  EXPECT_EQ(status("Origin", "http://site.example"), 403);
  EXPECT_EQ(status("Origin", "http://127.0.0.1:1"), 403);
  EXPECT_EQ(status("Origin", "null"), 403);
  EXPECT_EQ(status("Sec-Fetch-Site", "cross-site"), 403);
  EXPECT_EQ(status("Sec-Fetch-Site", "same-site"), 403);
  EXPECT_TRUE(server.Send("GET", kList).Json()["collections"].empty());
  EXPECT_EQ(status("Origin", fmt::format("http://127.0.0.1:{}", server.port)), 200);

  const Reply linked = server.Send("GET", "/", "", {{"Sec-Fetch-Site", "cross-site"}});
  EXPECT_EQ(linked.status, 200);
  EXPECT_THAT(linked.Header("Content-Security-Policy"), HasSubstr("frame-ancestors 'none'"));
  EXPECT_EQ(linked.Header("X-Content-Type-Options"), "nosniff");
}

TEST(HttpSites, ARefusedBodyIsNotTakenForARequest) {
  HttpServed server;
  ASSERT_EQ(server.Send("POST", kAdd, ShapePng("ring", 0)).status, 200);
  const std::string hidden = "DELETE /v1/collections/parts HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n";
  const RawClient browser(server);
  browser.Send(PostHead(
      kAdd, fmt::format("Origin: http://site.example\r\nContent-Length: {}", hidden.size())));
  EXPECT_THAT(browser.Receive("}}"), StartsWith("HTTP/1.1 403"));
  browser.Send(hidden);
  EXPECT_EQ(browser.Receive(), "");
  EXPECT_EQ(server.Send("GET", "/v1/collections/parts").status, 200);
}

TEST(HttpTokens, AreThoseOfGrpc) {
  const Scratch files;
  const std::string reader = "reader-0123456789abcdef";
  const std::string writer = "writer+%41/0123456789abcdef=";
  HttpServed server(
      {"--reader-tokens", files.Write("r", reader), "--writer-tokens", files.Write("w", writer)});
  const auto add = [&](const std::string& token) {
    return server.Send("POST", kAdd, ShapePng("ring", 0), {{"Authorization", "Bearer " + token}});
  };
  EXPECT_EQ(server.Send("GET", "/").status, 200);
  EXPECT_EQ(server.Send("GET", kList).Header("WWW-Authenticate"), "Bearer");
  EXPECT_THAT(add("wrong").Failure(), StartsWith("401 UNAUTHENTICATED"));
  EXPECT_THAT(add("caf\xc3\xa9").Failure(), StartsWith("401 UNAUTHENTICATED"));
  EXPECT_THAT(add(reader).Failure(), StartsWith("403 PERMISSION_DENIED"));
  EXPECT_EQ(add(writer).status, 200);
  const httplib::Headers by_name = {{"Authorization", "Bearer " + reader}, {"Host", "a.example"}};
  EXPECT_EQ(server.Send("GET", kList, "", by_name).Json()["collections"].size(), 1);
}

TEST(HttpBodies, AreLimitedHoweverTheyAreSent) {
  HttpServed server({"--request-mb", "1"});
  const std::string large(2 << 20, 'x');
  EXPECT_THAT(server.Send("POST", kAdd, large).Failure(), HasSubstr("at most 1048576 bytes"));

  const RawClient asking(server);
  asking.Send(PostHead(kAdd, "Expect: 100-continue\r\nContent-Length: 2000000"));
  EXPECT_THAT(asking.Receive("}}"), StartsWith("HTTP/1.1 413"));

  const RawClient chunking(server);
  chunking.Send(PostHead(kAdd, "Transfer-Encoding: chunked") + "200000\r\n" + large);
  EXPECT_THAT(chunking.Receive("}}"), StartsWith("HTTP/1.1 413"));

  const RawClient rambling(server);
  rambling.Send("GET / HTTP/1.1\r\nCookie: " + large);
  EXPECT_THAT(rambling.Receive("}}"), StartsWith("HTTP/1.1 400"));

#ifdef CPPHTTPLIB_ZLIB_SUPPORT
  server.client.set_compress(true);
  EXPECT_EQ(Reply(server.client.Post(kAdd, large, "image/png")).status, 413);
  EXPECT_EQ(Reply(server.client.Post(kAdd, ShapePng("ring", 0), "image/png")).status, 200);
#endif
}

TEST(HttpBodies, OfJsonAreLimitedFurther) {
  HttpServed server;
  const std::string large(9 << 20, ' ');
  EXPECT_EQ(server.Send("POST", "/v1/collections/parts/images:batchAdd", large).status, 413);
  EXPECT_EQ(server.Send("POST", kAdd, ShapePng("ring", 0) + large).status, 200);
}

TEST(HttpBodies, ShareOneBudget) {
  HttpServed server({"--request-mb", "1"});
  // Asks whether there is room, and takes none.
  const auto answer = [&] {
    const RawClient asking(server);
    asking.Send(PostHead(kAdd, "Expect: 100-continue\r\nContent-Length: 600000"));
    return asking.Receive("\r\n\r\n");
  };
  {
    const RawClient slow(server);
    slow.Send(PostHead(kAdd, "Content-Length: 900000") + std::string(800'000, 'x'));
    EXPECT_TRUE(Eventually([&] { return answer().starts_with("HTTP/1.1 429"); }));
    EXPECT_THAT(answer(), HasSubstr("Retry-After: 1"));
    EXPECT_EQ(server.Send("GET", kList).status, 200);
  }
  EXPECT_TRUE(Eventually([&] { return answer().starts_with("HTTP/1.1 100"); }));
}

// With no worker, a run's stream has no end.
class HttpStreams : public testing::Test {
 protected:
  HttpStreams() {
    for (const std::string label : {"ring", "wedge"}) {
      for (int i = 0; i < 2; ++i) {
        server_.Send("POST", fmt::format("{}{}{}&label={}", kAdd, label, i, label),
                     ShapePng(label, i));
      }
    }
    server_.Send("POST", "/v1/collections/parts/trainingRuns");
    watcher_ = std::make_unique<RawClient>(server_);
    watcher_->Send(
        "GET /v1/collections/parts/trainingRuns/1:watch HTTP/1.1\r\nHost: localhost\r\n\r\n");
    EXPECT_THAT(watcher_->Receive("}}\n"), HasSubstr("STATE_RUNNING"));
  }

  HttpServed server_{{"--local-workers", "0", "--metrics", "127.0.0.1:0"}};
  std::unique_ptr<RawClient> watcher_;
};

TEST_F(HttpStreams, EndWhenTheClientHangsUp) {
  httplib::Client metrics(server_.process.AwaitLog(R"(serving metrics.*(127\.0\.0\.1:\d+))"));
  const auto is_in_hand = [&] {
    return Reply(metrics.Get("/metrics")).body.find("calls_in_hand 0") == std::string::npos;
  };
  EXPECT_TRUE(is_in_hand());
  watcher_.reset();
  EXPECT_TRUE(Eventually([&] { return !is_in_hand(); }));
}

TEST_F(HttpStreams, DoNotHoldUpAStop) {
  const RawClient stalled(server_);
  stalled.Send("GET / HT");
  EXPECT_EQ(server_.process.Stop(SIGTERM).status, 0);
  EXPECT_THAT(watcher_->Receive(), HasSubstr(R"("status":"UNAVAILABLE")"));
}

TEST(HttpTls, IsOnWithACertificate) {
  const CertificateFiles identity;
  HttpServed server({"--tls-cert", identity.certificate, "--tls-key", identity.key});
  EXPECT_FALSE(server.client.Get(kList));
  httplib::SSLClient client("127.0.0.1", server.port);
  client.set_ca_cert_path(identity.certificate);
  client.set_keep_alive(true);
  client.set_read_timeout(HttpServed::kPatienceSeconds);
  const std::string padded = ShapePng("ring", 0) + std::string(1 << 20, 'x');
  EXPECT_EQ(Reply(client.Post(kAdd, padded, "image/png")).status, 200);
  EXPECT_THAT(Reply(client.Get(kList)).body, HasSubstr("collections/parts"));
}

}  // namespace
}  // namespace bocage::test
