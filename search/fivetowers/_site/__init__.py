"""The web page's shell over the presenters of `_play`. The browser's half of it is in `web/`."""
