"""Putting questions to the configured model, and grading its answers by code."""
