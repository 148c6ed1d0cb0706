#pragma once

#include <string>

#include "exports/export_file.h"

namespace pulso::cli {

/// Drawn on standard error, if that is a terminal, and wiped at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(double fraction);

 private:
  std::string label_;
  int percent_ = -1;
};

/// How the file was read, and what was left out of it and why, on standard error.
void explain(const exports::Export& file, bool list_all);

/// The first few readings, as they would be stored.
std::string preview(const exports::Export& file);

/// The count of readings and of skipped rows, their span, and their least and greatest temperature.
std::string figures(const exports::Export& file, bool as_json);

}  // namespace pulso::cli
