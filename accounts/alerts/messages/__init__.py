"""The words of each kind of alert. Code writes them all; none costs a model call."""
