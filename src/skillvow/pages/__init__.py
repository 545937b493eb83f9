"""The page that is projected for each skill."""
