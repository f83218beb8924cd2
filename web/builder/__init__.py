"""`make site`: the web page as a folder of static files."""
