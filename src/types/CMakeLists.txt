sibila_layer(types PUBLIC sibila_base PRIVATE Boost::json ICU::uc)
