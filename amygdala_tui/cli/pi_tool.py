"""What our pi extension runs for a call of its `amygdala` tool: JSON in, JSON out. It is no command for people."""

import json
import os
import sys

from amygdala_core.agents.pi.tool import call

if __name__ == "__main__":
    print(json.dumps(call(sys.stdin.buffer.read(), os.environ)))
