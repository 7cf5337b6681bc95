"""Changes by other programs: noticing them, telling which file is which, and keeping copies against them."""
