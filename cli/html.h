// The parts of self-contained web pages. Text is escaped here; `html` arguments are taken as they
// are.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output.h"
#include "core/base/status.h"

namespace bocage::cli {

inline constexpr int kThumbnailSide = 160;

std::string Escaped(std::string_view text);
std::string AsHtml(const Table& table);

// A thumbnail over some lines of text.
std::string Figure(std::string_view jpeg, const std::vector<std::string>& caption);
// A thumbnail of a file on this machine; empty if it cannot be read.
std::string ThumbnailOf(const std::filesystem::path& file);

// A heading over a grid of figures.
std::string Gallery(std::string_view heading_html, std::string_view figures_html);

std::string Page(std::string_view title, std::string_view body_html);

// Refuses to overwrite anything but an earlier report. Call it before the work.
Status CheckReportPath(const std::string& path);
Status WriteReport(const std::string& path, std::string_view page, Output& output);

}  // namespace bocage::cli
