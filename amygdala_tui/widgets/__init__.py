"""Parts that every tab and dialog is built from."""
