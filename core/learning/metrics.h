#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace bocage {

// Accuracy, precision, recall, calibration and confusions, from answers and their true labels.
class ClassificationMetrics {
 public:
  struct Class {
    int images = 0;   // Images of this class.
    int answers = 0;  // Images predicted as it.
    int right = 0;

    // Zero where there is nothing to divide by.
    double Precision() const { return answers == 0 ? 0 : static_cast<double>(right) / answers; }
    double Recall() const { return images == 0 ? 0 : static_cast<double>(right) / images; }
  };

  struct Confusion {
    std::string label;
    std::string answer;
    int images;
  };

  void Add(const std::string& label, const std::string& answer, double confidence);

  // The mean recall of the classes that have images.
  double BalancedAccuracy() const;

  // The accuracy of always guessing the commonest class.
  double BaselineAccuracy() const;

  // The expected calibration error: how far confidence is from accuracy, on average over answers
  // grouped in ten equal ranges of confidence.
  double CalibrationError() const;

  const Class& total() const { return total_; }
  const std::map<std::string, Class>& classes() const { return classes_; }

  // Commonest first.
  std::vector<Confusion> Confusions() const;

 private:
  Class total_;
  std::array<double, 10> overconfidence_{};
  std::map<std::string, Class> classes_;
  std::map<std::pair<std::string, std::string>, int> confusions_;
};

}  // namespace bocage
