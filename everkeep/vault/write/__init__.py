"""Write transactions: plan, check, commit."""
