"""What makes the folder a memory: notes, links that follow a move, and the brief for a new chat."""
