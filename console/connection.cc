#include "console/connection.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <utility>

namespace bocage::console {
namespace {

using std::chrono_literals::operator""s;

constexpr int kPollMilliseconds = 100;
constexpr auto kWriteTime = 30s;
constexpr auto kLingerTime = 2s;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> ReaderOf(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree};
}

bool UseIdentity(SSL_CTX* context, const rpc::Identity& identity) {
  const Owned<BIO> chain = ReaderOf(identity.certificate);
  const auto next = [&] {
    return Owned<X509>(PEM_read_bio_X509(chain.get(), nullptr, nullptr, nullptr), X509_free);
  };
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(ReaderOf(identity.key).get(), nullptr, nullptr, nullptr),
      EVP_PKEY_free);
  if (SSL_CTX_use_certificate(context, next().get()) != 1) return false;
  while (const Owned<X509> issuer = next()) SSL_CTX_add1_chain_cert(context, issuer.get());
  return SSL_CTX_use_PrivateKey(context, key.get()) == 1 && SSL_CTX_check_private_key(context) == 1;
}

BIO* OpenChannel(int socket, const TlsContext& tls) {
  BIO_socket_nbio(socket, 1);
  BIO* plain = BIO_new_socket(socket, BIO_CLOSE);
  return tls == nullptr ? plain : BIO_push(BIO_new_ssl(tls.get(), /*client=*/0), plain);
}

}  // namespace

StatusOr<TlsContext> MakeTlsContext(const rpc::Identity& identity) {
  if (identity.certificate.empty()) return nullptr;
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  const bool usable = UseIdentity(context.get(), identity);
  ERR_clear_error();
  if (usable) return context;
  return Error(Code::kInvalidArgument, "the TLS certificate and key must be PEM, and a pair");
}

Connection::Connection(int socket, const TlsContext& tls, std::function<bool()> stopping)
    : socket_(socket),
      channel_(OpenChannel(socket, tls), BIO_free_all),
      stopping_(std::move(stopping)) {}

bool Connection::AwaitInput(Clock::duration time) const {
  return !unread_.empty() || BIO_pending(channel_.get()) > 0 || Await(POLLIN, Clock::now() + time);
}

void Connection::Allow(size_t bytes, Clock::duration time) {
  taken_.clear();
  allowance_ = bytes;
  read_deadline_ = Clock::now() + time;
}

bool Connection::IsAbandoned() const {
  pollfd hang_up{.fd = socket_, .events = POLLRDHUP};
  return stopping_() || poll(&hang_up, 1, 0) > 0;
}

void Connection::Linger() {
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = Clock::now() + kLingerTime;
  while (Await(POLLIN, deadline) && recv(socket_, buffer_.data(), buffer_.size(), 0) > 0) {
  }
}

ssize_t Connection::read(char* bytes, size_t size) {
  if (allowance_ == 0) return -1;
  if (unread_.empty()) {
    const auto fill = [this] {
      return BIO_read(channel_.get(), buffer_.data(), static_cast<int>(buffer_.size()));
    };
    const int count = stopping_() ? -1 : Persist(fill, read_deadline_);
    if (count < 0) return -1;
    unread_ = std::span(buffer_).first(count);
  }
  size = std::min({size, allowance_, unread_.size()});
  std::ranges::copy(unread_.first(size), bytes);
  unread_ = unread_.subspan(size);
  taken_.append(bytes, size);
  allowance_ -= size;
  return static_cast<ssize_t>(size);
}

ssize_t Connection::write(const char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const int piece = static_cast<int>(std::min(size - done, buffer_.size()));
    const int count = Persist([&] { return BIO_write(channel_.get(), bytes + done, piece); },
                              Clock::now() + kWriteTime);
    if (count < 0) return -1;
    done += count;
  }
  return static_cast<ssize_t>(size);
}

bool Connection::Await(short events, Clock::time_point deadline) const {
  pollfd awaited{.fd = socket_, .events = events};
  while (!stopping_() && Clock::now() < deadline) {
    if (poll(&awaited, 1, kPollMilliseconds) > 0) return true;
  }
  return false;
}

int Connection::Persist(const std::function<int()>& transfer, Clock::time_point deadline) {
  while (true) {
    ERR_clear_error();  // An error left by this thread's last client would count as this one's.
    if (const int count = transfer(); count > 0) return count;
    if (!BIO_should_retry(channel_.get()) ||
        !Await(BIO_should_read(channel_.get()) ? POLLIN : POLLOUT, deadline)) {
      return -1;
    }
  }
}

}  // namespace bocage::console
