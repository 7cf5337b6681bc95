name: Everkeep
