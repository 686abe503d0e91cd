"""`python -m minineuron`."""

import sys

from minineuron.cli import main

if __name__ == "__main__":
    sys.exit(main())
