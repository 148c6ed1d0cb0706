sibila_layer(schema PUBLIC sibila_types sibila_ring)
