"""Bots in files, as students hand them in. The caller reads them, and only workers run them."""
