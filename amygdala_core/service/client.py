"""The installed hook: `python -I -S client.py AGENT [before|wake]`. It is compiled at every start, so it is short."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rpartition("/")[0])
    if "wake" in sys.argv[2:]:
        __import__("wake_hook").main(__import__("relay"), sys.argv[1])
    else:
        __import__("relay").main(sys.argv[1], "before" in sys.argv[2:])
