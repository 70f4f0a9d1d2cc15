"""The look-ups that a question asks for, made before the model is asked or in its place."""
