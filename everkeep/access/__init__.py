"""Access control: tokens, named clients, OAuth grants, rate limits and the audit log."""
