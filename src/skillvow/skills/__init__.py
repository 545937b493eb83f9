"""Finding skills, the faults that stop one from working, and who references whom."""
