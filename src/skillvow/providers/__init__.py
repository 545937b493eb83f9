"""Everything that talks to a model: runners, the judge, embeddings and inference."""
