sibila_layer(views PUBLIC sibila_query sibila_cluster)
