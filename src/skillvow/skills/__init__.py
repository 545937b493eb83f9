"""Finding skills, reading their frontmatter and manifests, and saying what each host does with them."""
