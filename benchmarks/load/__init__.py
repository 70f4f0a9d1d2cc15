"""The deadline rush: a crowd on real sockets, a scripted model, and the product between."""
