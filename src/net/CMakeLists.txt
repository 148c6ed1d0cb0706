sibila_layer(net PUBLIC sibila_base PRIVATE Boost::headers OpenSSL::SSL)
