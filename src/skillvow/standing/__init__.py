"""What the repository can show about each skill: tested, documented, enforced and used."""
