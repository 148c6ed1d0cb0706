sibila_layer(query PUBLIC sibila_cql sibila_model sibila_protocol PRIVATE Boost::json deps::crypt OpenSSL::Crypto)
