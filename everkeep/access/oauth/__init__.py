"""OAuth state: pending sign-ins, approvals and grants."""
