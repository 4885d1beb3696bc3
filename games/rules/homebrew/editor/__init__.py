"""The pages on which a GM writes the rules, and the file that carries them."""
