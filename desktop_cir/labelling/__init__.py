"""The user's labels: recording, proposing, importing and exporting them."""
