import sys

from amygdala_tui.cli import main

sys.exit(main())
