"""What is searched: records made from the files, the full-text index that holds them, and their embeddings."""
