"""Documents that an agent passes on: authoring handoffs and citation handoffs."""
