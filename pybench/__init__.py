"""Train, adapt, gate, release and roll back a 13-parameter network."""
