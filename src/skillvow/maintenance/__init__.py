"""Commands that change a repository: `init`, hook installation, `check --fix` and `rename`."""
