"""The vault's files: path resolution, reading, watching, transactional writes and the trash."""
