"""Readers of typed text. Each takes the phrases that it understands out of a shared `Cursor`.

Run the more particular readers first, such as money before bare numbers, and names last.
"""
