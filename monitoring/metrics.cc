#include "monitoring/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>
#include <utility>
#include <vector>

namespace bocage::monitoring {

struct Metrics::State {
  template <typename Builder>
  auto& Register(Builder builder, const std::string& name, const std::string& help) {
    return builder.Name("bocage_" + name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  std::mutex mutex;
  std::vector<std::pair<prometheus::Gauge*, std::function<double()>>> gauges;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

Metrics::Counter Metrics::AddCounter(const std::string& name, const std::string& help) {
  return [&family = state_->Register(prometheus::BuildCounter(), name, help)](
             const Labels& labels) { family.Add(labels).Increment(); };
}

Metrics::Timer Metrics::AddTimer(const std::string& name, const std::string& help) {
  const prometheus::Histogram::BucketBoundaries buckets = {
      0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120};
  return
      [buckets, &family = state_->Register(prometheus::BuildHistogram(), name, help)](
          const Labels& labels, double seconds) { family.Add(labels, buckets).Observe(seconds); };
}

void Metrics::AddGauge(const std::string& name, const std::string& help,
                       std::function<double()> read) {
  const std::lock_guard lock(state_->mutex);
  state_->gauges.emplace_back(&state_->Register(prometheus::BuildGauge(), name, help).Add({}),
                              std::move(read));
}

std::string Metrics::Text() const {
  const std::lock_guard lock(state_->mutex);
  for (const auto& [gauge, read] : state_->gauges) gauge->Set(read());
  return prometheus::TextSerializer().Serialize(state_->registry.Collect());
}

}  // namespace bocage::monitoring
