"""Renderers. They know the shape of a result and no rule."""
