#include <google/protobuf/descriptor.h>
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <map>

#include "cli/files.h"
#include "rpc/address.h"
#include "rpc/errors.h"
#include "rpc/transport.h"
#include "tests/fixtures/certificate.h"
#include "tests/fixtures/served.h"
#include "worker/worker.h"

namespace bocage::test {
namespace {

using rpc::Role;

std::vector<const google::protobuf::MethodDescriptor*> AllMethods() {
  std::vector<const google::protobuf::MethodDescriptor*> methods;
  for (const char* name : {"v1.Collection", "v1.Database", "v1.Image", "v1.Model", "v1.Recognition",
                           "v1.Search", "v1.Training", "cluster.v1.Replica", "cluster.v1.Task"}) {
    const auto* service = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
        fmt::format("bocage.{}Service", name));
    for (int i = 0; service != nullptr && i < service->method_count(); ++i)
      methods.push_back(service->method(i));
  }
  return methods;
}

// Told by the method's name, so that a new method is checked without being listed.
Role RoleFor(const google::protobuf::MethodDescriptor& method) {
  if (method.service()->name() == "TaskService") return Role::kWorker;
  for (const char* verb : {"List", "Get", "Watch", "Export", "Classify", "Search", "Detect", "Find",
                           "Follow", "BackUp", "Check", "Vectors"}) {
    if (method.name().find(verb) != std::string::npos && method.name() != "RollBackModel")
      return Role::kReader;
  }
  return Role::kWriter;
}

class Guards : public Served {
 protected:
  Guards() {
    AddShapes(2);
    for (const auto& [role, token] : tokens_) options_.tokens.Grant(role, token);
    Restart();
  }

  // With an empty request.
  Code Call(const google::protobuf::MethodDescriptor& method, const std::string& token) const {
    grpc::GenericStub stub(rpc::Connect(address_, {.token = token}));
    grpc::ClientContext context;
    grpc::CompletionQueue queue;
    const grpc::Slice nothing;
    grpc::ByteBuffer response;
    grpc::Status status;
    const auto call = stub.PrepareUnaryCall(
        &context, fmt::format("/{}/{}", method.service()->full_name(), method.name()),
        grpc::ByteBuffer(&nothing, 1), &queue);
    call->StartCall();
    call->Finish(&response, &status, &status);
    void* tag = nullptr;
    bool ok = false;
    // A stream that is let in never ends for a caller who reads only one message.
    if (queue.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + std::chrono::seconds(1)) ==
        grpc::CompletionQueue::TIMEOUT) {
      if (method.server_streaming() && RoleFor(method) == Role::kReader && IsReaders(token))
        context.TryCancel();
      queue.Next(&tag, &ok);
    }
    return rpc::FromGrpc(status).code();
  }

  bool IsReaders(const std::string& token) const {
    return token == tokens_.at(Role::kReader) || token == tokens_.at(Role::kWriter);
  }

  const std::map<Role, std::string> tokens_ = {{Role::kReader, rpc::MakeToken()},
                                               {Role::kWriter, rpc::MakeToken()},
                                               {Role::kWorker, rpc::MakeToken()}};
};

TEST_F(Guards, EveryMethodTakesItsRolesTokenAndNoOther) {
  for (const auto* method : AllMethods()) {
    SCOPED_TRACE(method->name());
    EXPECT_EQ(Call(*method, ""), Code::kUnauthenticated);
    EXPECT_EQ(Call(*method, rpc::MakeToken()), Code::kUnauthenticated);
    for (const auto& [role, token] : tokens_) {
      const bool allowed =
          RoleFor(*method) == Role::kReader ? IsReaders(token) : role == RoleFor(*method);
      const Code code = Call(*method, token);
      EXPECT_NE(code, Code::kUnauthenticated);
      EXPECT_EQ(code != Code::kPermissionDenied, allowed);
    }
  }
}

TEST_F(Guards, HoldInProcessTooButLetLocalWorkersIn) {
  EXPECT_TRUE(Fails(Client(coordinator_->ConnectInProcess(), "default").ListModels(),
                    Code::kUnauthenticated, "needs a reader's token"));
  const worker::Worker worker(coordinator_->ConnectWorker(), {});
  EXPECT_TRUE(
      Client(address_, "default", {.token = tokens_.at(Role::kWriter)}).Train(Trees(5)).ok());
}

TEST_F(Guards, TlsServesOnlyThoseWhoSpeakItAndTrustTheServer) {
  const CertificateFiles own;
  const CertificateFiles other;
  options_.identity = {Ok(cli::ReadFile(own.certificate)), Ok(cli::ReadFile(own.key))};
  Restart();
  const auto ask = [&](bool tls, const std::string& authority) {
    return Client(address_, "default",
                  {tls, Ok(cli::ReadFile(authority)), tokens_.at(Role::kReader)})
        .GetImage("ring/0");
  };
  EXPECT_TRUE(ask(true, own.certificate).ok());
  EXPECT_TRUE(Fails(ask(false, own.certificate), Code::kUnavailable, "TLS"));
  EXPECT_TRUE(Fails(ask(true, other.certificate), Code::kUnavailable, "TLS"));

  coordinator_.reset();
  options_.identity.key = Ok(cli::ReadFile(other.key));
  EXPECT_TRUE(Fails(coordinator::Coordinator::Start(options_), Code::kUnavailable, "matching"));
}

TEST(TokenFile, IsReadAsEditorsSaveItAndNeverQuoted) {
  EXPECT_THAT(Ok(rpc::ParseTokens("\xef\xbb\xbf"
                                  "0123456789abcdef \r\n\r\nfedcba9876543210")),
              ElementsAre("0123456789abcdef", "fedcba9876543210"));
  EXPECT_TRUE(Fails(rpc::ParseTokens("\n"), Code::kInvalidArgument, "no token"));
  const Status refused = rpc::ParseTokens("hunter2").status();
  EXPECT_TRUE(Fails(refused, Code::kInvalidArgument, "16 to"));
  EXPECT_THAT(MessageOf(refused), testing::Not(HasSubstr("hunter2")));
}

TEST(Address, IsLoopbackOnlyIfNoOtherMachineCanBeMeant) {
  const auto is_loopback = [](const char* text) {
    return rpc::Address::Parse(text).value_or(rpc::Address()).IsLoopback();
  };
  for (const char* near : {"127.0.0.1:1", "127.8.9.1:0", "LocalHost:7", "[::1]:7"})
    EXPECT_TRUE(is_loopback(near)) << near;
  for (const char* far : {"0.0.0.0:1", "[::]:1", "127.example.org:1", "localhost.example.org:1"})
    EXPECT_FALSE(is_loopback(far)) << far;
  for (const char* wrong :
       {"host", ":1", "host:", "host:65536", "http://host:1", "unix:/run/x:1"}) {
    EXPECT_FALSE(rpc::Address::Parse(wrong)) << wrong;
  }
}

}  // namespace
}  // namespace bocage::test
