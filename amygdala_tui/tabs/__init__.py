"""One module a tab. To add one, subclass `Tab`, give it a scope in `keys.py` and list it in `app.TABS`."""
