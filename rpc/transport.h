// The settings that every Bocage channel and server shares.
#pragma once

#include <memory>
#include <string>

namespace grpc {
class Channel;
class Server;
class ServerBuilder;
}  // namespace grpc

namespace bocage::rpc {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7411";

// Connects on first use.
std::shared_ptr<grpc::Channel> Connect(const std::string& address);
std::shared_ptr<grpc::Channel> ConnectInProcess(grpc::Server& server);

// Call before making a builder whose server will listen on a port.
void EnableHealthAndReflection();
void Configure(grpc::ServerBuilder& builder);

}  // namespace bocage::rpc
