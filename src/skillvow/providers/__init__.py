"""The judge, and local models for similarity and inference."""
