"""Who may come in: tokens, named clients, OAuth grants, rate limits and the audit log."""
