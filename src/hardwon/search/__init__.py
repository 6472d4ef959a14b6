"""Finding lessons: tokens, the index, embeddings, ranking and the decision to speak."""
