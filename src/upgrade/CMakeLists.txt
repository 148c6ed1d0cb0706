sibila_layer(upgrade PUBLIC sibila_replica PRIVATE sibila_cluster_messages deps::rocksdb)
