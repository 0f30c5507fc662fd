"""Rounds to an intent, an intent to a query, and a query to ranked pictures."""
