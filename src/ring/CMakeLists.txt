sibila_layer(ring PUBLIC sibila_base)
