sibila_layer(tools PUBLIC sibila_library sibila_session sibila_check PRIVATE Boost::json ICU::uc PkgConfig::libedit)
