"""Each tool once: its name, arguments, hints, function and text. No file I/O and no rules."""
