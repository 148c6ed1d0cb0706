sibila_layer(tools PUBLIC sibila_library sibila_session sibila_cql PRIVATE ICU::uc PkgConfig::libedit)
