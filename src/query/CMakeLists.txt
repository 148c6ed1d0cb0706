sibila_layer(query PUBLIC sibila_cql sibila_model sibila_protocol Boost::headers PRIVATE Boost::json ICU::uc deps::crypt OpenSSL::Crypto)
