sibila_layer(client PUBLIC sibila_session sibila_net PRIVATE Boost::json PkgConfig::libzip)
