#pragma once

#include <string>

namespace bocage::rpc {

// What a client needs to reach a guarded server.
struct Credentials {
  bool tls = false;
  // The certificates, in PEM, of those who may vouch for the server. If empty, the system's.
  std::string authorities;
  std::string token;
};

// A server's certificate chain and private key, in PEM.
struct Identity {
  std::string certificate;
  std::string key;
};

}  // namespace bocage::rpc
