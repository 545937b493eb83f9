"""Which files name which skills."""
