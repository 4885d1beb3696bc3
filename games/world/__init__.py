"""What a GM prepares: wiki pages, maps, handouts, places and notes."""
