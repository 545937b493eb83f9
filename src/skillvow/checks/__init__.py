"""Every static audit, and the levels that findings end up with."""
