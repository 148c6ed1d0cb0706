"""Each part measures one server, and records its figures as it goes."""
