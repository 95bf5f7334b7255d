#include "rpc/transport.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/client_interceptor.h>

#include <vector>

#include "rpc/address.h"
#include "rpc/limits.h"

namespace bocage::rpc {
namespace {

namespace hooks = grpc::experimental;

constexpr int kKeepaliveMs = 10'000;
constexpr int kServerKeepaliveMs = 60'000;
constexpr int kFirstReconnectMs = 200;
constexpr int kMaxIdleThreads = 64;
constexpr int kReconnectMs = 5'000;
constexpr int kUnreadRequestBytes = 256 << 10;

// gRPC's own call credentials need TLS, which loopback and a service mesh can do without.
class Bearer final : public hooks::ClientInterceptorFactoryInterface {
 public:
  explicit Bearer(const std::string& token) : header_("Bearer " + token) {}

  hooks::Interceptor* CreateClientInterceptor(hooks::ClientRpcInfo* /*call*/) override {
    return new HeaderAdder(header_);
  }

 private:
  class HeaderAdder final : public hooks::Interceptor {
   public:
    explicit HeaderAdder(const std::string& header) : header_(header) {}

    void Intercept(hooks::InterceptorBatchMethods* batch) override {
      if (batch->QueryInterceptionHookPoint(
              hooks::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA)) {
        batch->GetSendInitialMetadata()->emplace(kAuthorizationKey, header_);
      }
      batch->Proceed();
    }

   private:
    const std::string& header_;
  };

  std::string header_;
};

auto Interceptors(const std::string& token) {
  std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>> interceptors;
  if (!token.empty()) interceptors.push_back(std::make_unique<Bearer>(token));
  return interceptors;
}

grpc::ChannelArguments ChannelArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Or a new channel would inherit the connection, and the backoff, of an older one.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetLoadBalancingPolicyName("round_robin");
  // gRPC would send even loopback calls, pictures and all, through $http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMs);
  // Despite its name, the first is the time that one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kReconnectMs);
  // A restarted pod has a new address.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, kReconnectMs);
  return arguments;
}

}  // namespace

std::shared_ptr<grpc::Channel> Connect(const std::string& address, const Credentials& credentials) {
  return hooks::CreateCustomChannelWithInterceptors(
      IsSocketAddress(address) ? address : "dns:///" + address,
      credentials.tls ? grpc::SslCredentials({.pem_root_certs = credentials.authorities})
                      : grpc::InsecureChannelCredentials(),
      ChannelArguments(), Interceptors(credentials.token));
}

std::shared_ptr<grpc::Channel> ConnectInProcess(grpc::Server& server, const std::string& token) {
  return server.experimental().InProcessChannelWithInterceptors(ChannelArguments(),
                                                                Interceptors(token));
}

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
}

void Configure(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // By default all but two idle threads end, and a busy server starts one for nearly every call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kMaxIdleThreads);
  // Limits what is buffered of a request that waits for admission. By default the flow-control
  // window grows to many megabytes. A request that is being read still gets a larger one.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kUnreadRequestBytes);
  // Otherwise a second server takes the same port without an error, and half the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kServerKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kKeepaliveMs / 2);
}

std::shared_ptr<grpc::ServerCredentials> ServerCredentials(const Identity& identity) {
  if (identity.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({identity.key, identity.certificate});
  return grpc::SslServerCredentials(options);
}

}  // namespace bocage::rpc
