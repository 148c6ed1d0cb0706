sibila_layer(node PUBLIC sibila_query sibila_replica sibila_session)
target_compile_definitions(sibila_node PRIVATE SIBILA_VERSION="${PROJECT_VERSION}")
