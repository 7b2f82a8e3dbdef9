"""The same jobs glued from the stock libraries, each a program of its own."""
