// What the examples share.
#pragma once

#include <fstream>
#include <iostream>

#include <sibila/session.h>

[[noreturn]] inline void exit_with(const std::string& message) {
  std::cerr << message << '\n';
  std::quick_exit(1);
}

template <typename T>
T or_exit(sibila::Result<T> result) {
  if (!result) exit_with(result.error().message);
  return *std::move(result);
}

/// Connects to the target, and makes a keyspace with the tables that `sibila design` wrote to a file.
inline sibila::Session open_design(const std::string& target, const std::string& keyspace,
                                   const std::string& path) {
  std::ifstream design(path);
  if (!design) exit_with("Cannot read " + path);
  sibila::Session db = or_exit(sibila::connect(target));
  or_exit(db.execute("CREATE KEYSPACE IF NOT EXISTS " + keyspace +
                     " WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}"));
  or_exit(db.execute("USE " + keyspace));
  std::string statement;
  for (std::string line; std::getline(design, line);) {
    if (!line.starts_with("--")) statement += line + '\n';
    if (!statement.ends_with(";\n")) continue;
    const auto made = db.execute(std::exchange(statement, ""));
    if (!made && made.error().code != sibila::ErrorCode::kAlreadyExists) exit_with(made.error().message);
  }
  return db;
}
