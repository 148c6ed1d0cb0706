#pragma once

#include "api/routes.h"
#include "http/server.h"

namespace pulso::api {

class Router final : public http::Handler {
 public:
  Router(Network& network, AccessRules rules) : network_(network), rules_(std::move(rules)) {}

  http::Lane lane_of(const http::Request& request) const override;
  http::Response handle(const http::Request& request) override;
  http::Response refusal(int status, std::string_view reason) const override;

 private:
  Reply route(const http::Request& request);

  Network& network_;
  const AccessRules rules_;
};

}  // namespace pulso::api
