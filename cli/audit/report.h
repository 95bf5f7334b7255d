// How an audit is shown.
#pragma once

#include <string>

#include "cli/audit/checks.h"

namespace bocage::cli {

// A summary for people, one object of JSON, or a row of CSV for each image of each finding.
void PrintAudit(const AuditReport& report, Output& output);

// One self-contained web page. It reads the files again.
std::string AuditPage(const AuditReport& report);

}  // namespace bocage::cli
