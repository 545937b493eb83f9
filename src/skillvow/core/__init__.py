"""What every capability shares: findings, config, the snapshot, and documents with line numbers."""
