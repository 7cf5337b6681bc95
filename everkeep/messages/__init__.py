"""The English text of every error and warning, by code. `vault.exists` is `exists` in vault.toml."""
