sibila_layer(check PUBLIC sibila_query PRIVATE ICU::uc)
