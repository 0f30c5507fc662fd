"""Learning to rank: the searches to learn from, the learners, and the choice between them."""
