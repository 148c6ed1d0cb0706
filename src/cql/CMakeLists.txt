sibila_layer(cql PUBLIC sibila_types PRIVATE ICU::uc)
