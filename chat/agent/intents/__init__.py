"""What a question asks for, by a linear classifier trained on model-written questions."""
