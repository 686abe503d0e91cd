"""What every folder needs: checks on input, labels, text for a terminal, and safe files."""
