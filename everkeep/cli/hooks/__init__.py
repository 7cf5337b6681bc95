"""Hooks that give Claude Code and Codex the brief at the start of a chat, and save a handoff at its end."""
