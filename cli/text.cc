#include "cli/text.h"

#include <absl/strings/escaping.h>
#include <fmt/chrono.h>

#include <cmath>
#include <ctime>

#include "rpc/names.h"

namespace bocage::cli {

std::string AsText(const std::string& name) {
  return rpc::IsText(name) ? name : StartOfQuoted(name) + "'";
}

std::string StartOfQuoted(const std::string& start) { return "$'" + absl::CEscape(start); }

std::string FromText(const std::string& text) {
  std::string name;
  const bool is_quoted = text.size() > 2 && text.starts_with("$'") && text.ends_with('\'') &&
                         absl::CUnescape(text.substr(2, text.size() - 3), &name);
  return is_quoted && AsText(name) == text ? name : text;
}

size_t DisplayWidth(std::string_view text) {
  // fmt knows which characters are wide, and tells through the padding that it adds.
  const size_t room = 2 * text.size() + 1;
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

std::string Percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string Duration(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  const int64_t whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string ByteSize(int64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.0f} KB", std::ceil(size / 1e3))
                    : fmt::format("{:.1f} MB", size / 1e6);
}

std::string LocalTime(int64_t seconds) {
  const std::time_t time = seconds;
  std::tm local{};
  localtime_r(&time, &local);
  return fmt::format("{:%Y-%m-%d %H:%M}", local);
}

std::string LastSegment(const std::string& name) { return name.substr(name.rfind('/') + 1); }

std::string Count(int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

}  // namespace bocage::cli
