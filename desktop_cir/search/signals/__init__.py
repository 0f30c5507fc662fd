"""The similarities that a learned ranker weighs, computed alike for searching and for training.

After Buffoni, Tollari and Gallinari, "The Importance of the Depth for Text-Image Selection
Strategy in Learning-To-Rank".
"""
