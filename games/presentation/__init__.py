"""What templates are handed: frozen objects of plain data, with the reader's secrets gone."""
