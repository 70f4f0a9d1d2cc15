"""Checking an answer's figures against the conversation's tool results, with no model call."""
