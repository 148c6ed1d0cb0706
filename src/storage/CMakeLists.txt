sibila_layer(storage PUBLIC sibila_base PRIVATE deps::rocksdb Boost::headers)
