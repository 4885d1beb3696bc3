"""The table view on a shared screen, its stream overlay, and the GM's remote."""
