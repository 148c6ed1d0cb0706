#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/random.h"
#include "ring/token.h"

namespace sibila::ring {

/// Copies by data centre. SimpleStrategy has one entry, with an empty name.
using Factors = std::map<std::string, int>;

struct Site {
  std::string data_centre;
  std::string rack;
  std::vector<Token> tokens;
};

/// Which sites hold a token's copies, exactly as Cassandra and its drivers work it out.
class Placement {
 public:
  explicit Placement(std::vector<Site> sites = {});

  /// Positions in `sites`. There are fewer than the factors ask for if there are too few sites.
  std::vector<std::size_t> replicas(Token token, const Factors& factors) const;

  /// Ascending, each with its site. A token ends a range, which includes it.
  const std::vector<std::pair<Token, std::size_t>>& ring() const { return ring_; }

  /// For each site, the share of all tokens that it holds a copy of.
  std::vector<double> shares(const Factors& factors) const;

 private:
  struct Centre {
    int sites = 0;
    int racks = 0;
  };

  std::vector<Site> sites_;
  std::vector<std::pair<Token, std::size_t>> ring_;
  std::map<std::string, Centre> centres_;
};

/// Tokens for a new site in `data_centre`, chosen so that its sites end with even shares of one copy and of
/// three.
std::vector<Token> allocate_tokens(const std::vector<Site>& sites, const std::string& data_centre,
                                   Random& random);

}  // namespace sibila::ring
