"""A route for each intent of the classifier, by subject."""
