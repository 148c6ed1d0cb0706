#include "http/client.h"

#include <memory>

#include <curl/curl.h>

namespace pulso::http {
namespace {

constexpr std::size_t kLargestReply = 16 << 20;

std::size_t keep_reply(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  std::string& body = *static_cast<std::string*>(target);
  body.append(bytes, size);
  return body.size() <= kLargestReply ? size : 0;
}

}  // namespace

sibila::Result<Response> fetch(const std::string& url, const std::string& key, const std::string& json) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  Response response;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, 120L);
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, keep_reply);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &response.body);
  if (!json.empty()) curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, json.c_str());
  if (!key.empty()) {
    curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, key.c_str());
  }
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK)
    return sibila::fail(sibila::ErrorCode::kConnection, "Cannot reach {}: {}", url, curl_easy_strerror(code));
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  return response;
}

}  // namespace pulso::http
