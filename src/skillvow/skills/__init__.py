"""Finding skills: their copies, frontmatter and manifests."""
