sibila_layer(server PUBLIC sibila_node sibila_net)
