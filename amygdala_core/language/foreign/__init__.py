"""Yes, no and "don't" in other languages: they are put into plain English, which is then read as usual.

A request in another language is never put into English as one. The agent can cite it, or ask.
"""
