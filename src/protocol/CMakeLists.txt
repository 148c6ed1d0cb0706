sibila_layer(protocol PUBLIC sibila_types sibila_ring PRIVATE PkgConfig::lz4 deps::snappy)
