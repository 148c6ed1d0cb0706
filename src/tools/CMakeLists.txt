sibila_layer(tools PUBLIC sibila_tabular sibila_library sibila_session sibila_check PRIVATE sibila_node sibila_upgrade Boost::json ICU::uc PkgConfig::libedit)
target_include_directories(sibila_tools SYSTEM PRIVATE ${SIBILA_FLATBUFFERS_FOLDER})
