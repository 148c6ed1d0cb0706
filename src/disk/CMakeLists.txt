sibila_layer(disk PUBLIC sibila_base)
