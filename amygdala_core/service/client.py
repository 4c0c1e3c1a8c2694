"""The installed hook: `python -I -S client.py AGENT [before]`. A script is compiled at every start, so it is short."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rpartition("/")[0])
    __import__("relay").main(sys.argv[1], "before" in sys.argv[2:])
