#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace bocage::monitoring {

// A process's Prometheus metrics, whose names all get "bocage_" in front. Safe to use from many
// threads. Labels never hold users' text.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;
  using Counter = std::function<void(const Labels&)>;
  using Timer = std::function<void(const Labels&, double seconds)>;

  Metrics();
  ~Metrics();

  Counter AddCounter(const std::string& name, const std::string& help);
  Timer AddTimer(const std::string& name, const std::string& help);
  // `read` is called by each Text().
  void AddGauge(const std::string& name, const std::string& help, std::function<double()> read);

  // In Prometheus's text format.
  std::string Text() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace bocage::monitoring
