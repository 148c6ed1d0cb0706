sibila_layer(tabular PUBLIC sibila_base ICU::uc PRIVATE ICU::i18n)
