"""Sockets say only "this changed". The page then asks over HTTP what it may see."""
