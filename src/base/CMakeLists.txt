sibila_layer(base PUBLIC fmt::fmt Threads::Threads deps::cctz PRIVATE deps::crc32 spdlog::spdlog OpenSSL::Crypto ICU::uc ICU::i18n)
